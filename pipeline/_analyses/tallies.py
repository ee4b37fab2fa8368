"""Counts for each strategy under each rule set, and their shares."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import EXAMPLES, ask
from pipeline._analyses.sides import (
    Side,
    SomeRules,
    SomeStrategy,
    as_lists,
    in_order,
    stored_sides,
    with_peeks,
)
from pipeline._analyses.statistics import share_columns


def by_side(
    connection: DuckDBPyConnection,
    name: str,
    rules: SomeRules,
    strategy: SomeStrategy,
    **parameters: Any,
) -> pl.DataFrame:
    """A query that groups by `rules` and `strategy`, over the stored games that fit."""
    sides = stored_sides(connection, rules, strategy)
    rows = ask(connection, name, examples=EXAMPLES, **as_lists(sides), **parameters)
    return with_peeks(connection, in_order(rows, sides))


def with_shares(rows: pl.DataFrame, count: str) -> pl.DataFrame:
    """With `share`, `low` and `high` after a count, among the rows of its side."""
    shares = share_columns("share", count, pl.col(count).sum().over(Side._fields))
    later = rows.columns[rows.columns.index(count) + 1 :]
    return rows.with_columns(**shares).select(pl.exclude(later), *later)
