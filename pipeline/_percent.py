"""Rates and times in words, alike in the terminal and on the dashboard."""

from math import floor, log10

#: An axis of rates on which 0.1% and 50% can both be read: its power, and its ticks.
RATE_POWER = 0.35
RATE_TICKS = (0.001, 0.01, 0.1, 0.25, 0.5, 1)


def percent(rate: float) -> str:
    """A rate to three significant digits, and never rounded to 0% or 100%.

    >>> percent(0.00144), percent(0.25221), percent(0.99996), percent(0)
    ('0.144%', '25.2%', '99.996%', '0%')
    """
    if rate in (0, 1):
        return f"{rate:.0%}"
    decimals = max(2 - floor(log10(100 * rate)), -floor(log10(100 * (1 - rate))))
    return f"{rate:.{decimals}%}"


def points(*differences: float) -> list[str]:
    """Differences of rates in percentage points, with enough decimals to tell the last two apart.

    >>> points(0.0312, 0.021, 0.0409), points(0, -0.0004, 0.0004)
    (['+3.1', '+2.1', '+4.1'], ['+0.000', '-0.040', '+0.040'])
    """
    width = 100 * abs(differences[-1] - differences[-2])
    decimals = min(max(1 - floor(log10(width)), 1), 6) if width else 1
    return [f"{100 * difference:+.{decimals}f}" for difference in differences]


def change(difference: float, low: float, high: float) -> str:
    return "{} points ({} to {})".format(*points(difference, low, high))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    units = (("days", 86_400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((pair for pair in units if seconds >= pair[1]), units[-1])
    return f"{seconds / size:,.{1 if seconds < 10 * size else 0}f} {unit}"
