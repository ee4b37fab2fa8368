"""Counts for each strategy under each rule set, and their shares."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import (
    Pairing,
    SomeRules,
    SomeStrategy,
    as_lists,
    in_order,
    stored_pairings,
    with_peeks,
)
from pipeline._analyses.queries import EXAMPLES, run_query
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
    rows = run_query(connection, name, examples=EXAMPLES, **as_lists(pairings), **parameters)
    return with_peeks(connection, in_order(rows, pairings))


def with_shares(rows: pl.DataFrame, count: str) -> pl.DataFrame:
    """Insert `share`, `low` and `high` after a count. The share is of its pairing's total."""
    shares = share_columns("share", count, pl.col(count).sum().over(Pairing._fields))
    later = rows.columns[rows.columns.index(count) + 1 :]
    return rows.with_columns(**shares).select(pl.exclude(later), *later)
