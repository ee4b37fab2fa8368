"""What the games cost, and how the store has grown."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import EXAMPLES, ask
from pipeline._analyses.sides import Side, SomeRules, side_of, with_peeks
from pipeline._analyses.statistics import share_columns
from pipeline._analyses.win_rates import win_rates
from sim import Rules, Strategy


def leaderboard(connection: DuckDBPyConnection, rules: SomeRules = None) -> pl.DataFrame:
    """The rows of `win_rates`, best first, with the `cpu_seconds` and `mean_moves` of a game."""
    rates = win_rates(connection, rules).join(ask(connection, "costs"), on=Side._fields)
    return rates.sort("rules", -pl.col("win_rate"), "strategy")


def run_history(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row a run, latest first, from the view `runs`.

    It adds `seconds`, `games_per_second`, `moves_per_second` and the store's `bytes_so_far`.
    """
    return ask(connection, "run_history")


def view_columns(connection: DuckDBPyConnection) -> pl.DataFrame:
    return ask(connection, "view_columns")


def first_shard(connection: DuckDBPyConnection, run: int) -> tuple[str, str, list[int]]:
    """The rule set, strategy and a few seeds of games that a run played, if it played any."""
    shards = ask(connection, "first_shard", run=run, examples=EXAMPLES).rows()
    return shards[0] if shards else ("forty-thieves", "tips", [])


def convergence(
    connection: DuckDBPyConnection,
    rules: Rules | str = "forty-thieves",
    strategy: Strategy | str = "tips",
) -> pl.DataFrame:
    """How an estimate tightened: the `win_rate`, from `low` to `high`, after so many `games`."""
    side = side_of(connection, rules, strategy)
    stages = ask(connection, "convergence", examples=EXAMPLES, **side._asdict())
    return with_peeks(connection, stages.with_columns(**share_columns("win_rate", "wins", "games")))
