"""Counts for each strategy under each rule set, and their shares."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import (
    Pairing,
    SomeRules,
    SomeStrategy,
    as_lists,
    finished,
    in_order,
    stored_pairings,
)
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._analyses.repeats import with_weights
from pipeline._statistics import share_columns


def count_by_pairing(
    connection: DuckDBPyConnection,
    name: str,
    rules: SomeRules,
    strategy: SomeStrategy,
    **parameters: Any,
) -> pl.DataFrame:
    """Run a query that groups by `rules` and `strategy`, over the stored games that match."""
    pairings = stored_pairings(connection, rules, strategy)
    rows = run_query(
        connection, name, examples=EXAMPLES, **as_lists(pairings, strategy), **parameters
    )
    return in_order(rows, pairings)


def with_shares(
    connection: DuckDBPyConnection, rows: pl.DataFrame, count: str, column: str, value: str
) -> pl.DataFrame:
    """Insert `share`, `low` and `high` after a count. The share is of its pairing's total.

    Each row counts the games for which the SQL `value` is the one in its `column`.
    """
    total, later = (
        pl.col(count).sum().over(Pairing._fields),
        rows.columns[rows.columns.index(count) + 1 :],
    )
    weighted = with_weights(connection, rows, value, column)
    shares = weighted.with_columns(**share_columns("share", count, total, pl.col("weight")))
    return finished(connection, shares.select(pl.exclude(later), *later))
