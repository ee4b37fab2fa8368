"""Which rule sets give a player a chosen win rate."""

from numbers import Real

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import SomeStrategy
from pipeline._analyses.rates.win_rates import win_rates
from sim import InputError
from sim._parsing import require_type
from sim._strategies import level_of


def find_rules(
    connection: DuckDBPyConnection,
    low: float = 0.3,
    high: float = 0.4,
    strategy: SomeStrategy = None,
) -> pl.DataFrame:
    """The rows of `win_rates` whose interval reaches into a range of rates, the surest first.

    `fit` is `sure` if the whole interval lies in the range, `likely` if the rate does, else
    `possible`. `strategy` may be a level of play, such as `average`, and the column `level` names
    the level that a row's strategy stands for.
    """
    require_type(low, Real, "low", "a number from 0 to 1")
    require_type(high, Real, "high", "a number from 0 to 1")
    if not 0 <= low <= high <= 1:
        raise InputError(
            f"{low} to {high} is not a range of win rates. Give two numbers from 0 to 1, the "
            "lower one first."
        )
    sure = (pl.col("low") >= low) & (pl.col("high") <= high)
    likely = pl.col("win_rate").is_between(low, high)
    fit = pl.when(sure).then(pl.lit("sure")).when(likely).then(pl.lit("likely"))
    level = pl.col("strategy").map_elements(level_of, pl.String)
    return (
        win_rates(connection, strategy=strategy)
        .filter(pl.col("low") <= high, pl.col("high") >= low)
        .with_columns(fit=fit.otherwise(pl.lit("possible")), level=level)
        .sort(~sure, ~likely, (pl.col("win_rate") - (low + high) / 2).abs(), "rules", "strategy")
    )
