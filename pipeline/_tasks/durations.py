"""A length of time as text."""


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    units = (("days", 86_400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((pair for pair in units if seconds >= pair[1]), units[-1])
    return f"{seconds / size:,.{1 if seconds < 10 * size else 0}f} {unit}"
