"""Numbers as text, the same in the terminal, the dashboard and reports."""

from math import floor, log10

from pipeline._plurals import counted as counted


def percent(rate: float) -> str:
    """A rate to three significant digits, and never rounded to 0% or 100%.

    >>> percent(0.00144), percent(0.25221), percent(0.99996), percent(0)
    ('0.144%', '25.2%', '99.996%', '0%')
    """
    if rate in (0, 1):
        return f"{rate:.0%}"
    short_of_all = float(f"{100 * (1 - rate):.6g}")  # without the subtraction's rounding error
    decimals = max(2 - floor(log10(100 * rate)), -floor(log10(short_of_all)))
    return f"{rate:.{decimals}%}"


def whole_percent(rate: float) -> str:
    """A rate to the nearest percent, unless that would pass for "never" or "always".

    >>> whole_percent(0.666), whole_percent(0.999), whole_percent(0.004), whole_percent(1)
    ('67%', '99.9%', '0.400%', '100%')
    """
    return f"{rate:.0%}" if 0.01 <= rate <= 0.99 else percent(rate)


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


def share_of(part: int, whole: int) -> str:
    """A share with no more digits than the counts can support.

    >>> share_of(2, 100), share_of(1, 30_000), share_of(181, 1000), share_of(99, 100)
    ('2%', '1 in 30,000', '18.1%', '99%')
    """
    if 0 < part < 10 and whole >= 10_000:
        return f"{part} in {whole:,}"
    return (whole_percent if whole <= 100 else percent)(part / whole)


def rate_of(rate: float, whole: int) -> str:
    """Like `share_of`, from a rate."""
    return share_of(round(rate * whole), whole)
