"""What has run, and how the store has grown."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import EXAMPLES, run_query


def run_history(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row a run, latest first, from the view `runs`.

    It adds `seconds`, `games_per_second`, `moves_per_second` and the store's `bytes_so_far`.
    """
    return run_query(connection, "run_history")


def view_columns(connection: DuckDBPyConnection) -> pl.DataFrame:
    return run_query(connection, "view_columns")


def first_shard(connection: DuckDBPyConnection, run: int) -> tuple[str, str, list[int]]:
    """The rule set, strategy and a few seeds of games that a run played, if it played any."""
    shards = run_query(connection, "first_shard", run=run, examples=EXAMPLES).rows()
    return shards[0] if shards else ("forty-thieves", "tips", [])
