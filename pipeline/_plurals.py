"""A count with its noun, for messages."""


def counted(count: int, noun: str) -> str:
    """Such as "1 loss", "2 losses" or "1,200 games"."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{plural * (count != 1)}"
