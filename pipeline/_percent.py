"""Rates in words, alike in the terminal and on the dashboard."""

from math import floor, log10

import polars as pl


def percent(rate: float) -> str:
    """A rate to three significant digits, and never rounded to 0% or 100%.

    >>> percent(0.00144), percent(0.25221), percent(0.99996), percent(0)
    ('0.144%', '25.2%', '99.996%', '0%')
    """
    if rate in (0, 1):
        return f"{rate:.0%}"
    decimals = max(2 - floor(log10(100 * rate)), -floor(log10(100 * (1 - rate))))
    return f"{rate:.{decimals}%}"


def percents(rates: pl.Series) -> pl.Series:
    return pl.Series([percent(rate) for rate in rates], dtype=pl.String)
