"""Who wins most at what cost, and how an estimate has narrowed as games came in."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import Pairing, SomeRules, find_pairing, with_peeks
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._analyses.rates.win_rates import win_rates
from pipeline._statistics import share_columns
from sim._strategies import StrategySpec


def leaderboard(connection: DuckDBPyConnection, rules: SomeRules = None) -> pl.DataFrame:
    """The rows of `win_rates`, best first, with the `cpu_seconds` and `mean_moves` of a game."""
    rates = win_rates(connection, rules).join(run_query(connection, "costs"), on=Pairing._fields)
    return rates.sort("rules", -pl.col("win_rate"), "strategy")


def convergence(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
) -> pl.DataFrame:
    """How an estimate narrowed: the `win_rate`, from `low` to `high`, by the number of `games`."""
    pairing = find_pairing(connection, rules, strategy)
    stages = run_query(connection, "convergence", examples=EXAMPLES, **pairing._asdict())
    return with_peeks(connection, stages.with_columns(**share_columns("win_rate", "wins", "games")))
