"""What has run, and how the store has grown."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.queries import run_query


def run_history(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row a run, latest first, from the view `runs`.

    It adds `seconds`, `games_per_second`, `moves_per_second` and the `bytes_so_far` written.
    For a run that is still going, they are up to now.
    """
    return run_query(connection, "run_history")


def view_columns(connection: DuckDBPyConnection) -> pl.DataFrame:
    return run_query(connection, "view_columns")


def run_details(connection: DuckDBPyConnection) -> pl.DataFrame:
    """`run_history`, with the `rule_sets` and `strategies` that each run played."""
    contents = run_query(connection, "run_contents")
    lists = pl.col("rule_sets", "strategies").list.unique(maintain_order=True).fill_null([])
    return (
        run_history(connection)
        .join(contents, "run", "left", maintain_order="left")
        .with_columns(lists)
    )


def stored_size(connection: DuckDBPyConnection) -> tuple[int, int]:
    """The games and the bytes that the store holds now."""
    totals = "select coalesce(sum(games), 0), coalesce(sum(bytes), 0) from shards"
    return connection.execute(totals).fetchall()[0]
