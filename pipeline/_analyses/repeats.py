"""Allowing for imported games that share a deal. A strategy plays each deal only once."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import Pairing, as_lists
from pipeline._analyses.queries import run_sql, sql_text
from pipeline._statistics import game_weights
from pipeline._store import is_import

_GROUP = [*Pairing._fields, "player"]


def with_weights(
    connection: DuckDBPyConnection, rows: pl.DataFrame, value: str, column: str | None = None
) -> pl.DataFrame:
    """Add `weight`, which is how much of an independent game each of a row's games is worth.

    `value` is SQL over a game and its post-mortem, which is null for a game that the row is not
    about. A row gives the share of games whose value is the one in its `column`. With no `column`,
    it is about the mean of the value.
    """
    pairings = [Pairing(*row) for row in rows.select(Pairing._fields).unique().iter_rows()]
    if not any(is_import(pairing.strategy) for pairing in pairings):
        return rows.with_columns(weight=1.0)
    by_player = "player" in rows.columns and rows["player"].count() > 0
    sql = sql_text("repeats").format(value=value, group="player" if by_player else "null::varchar")
    games = run_sql(connection, sql, as_lists(pairings))
    if column is None:
        weights = game_weights(games, _GROUP, pl.col("value"))
    else:
        weights = pl.concat(
            game_weights(games, _GROUP, pl.col("value") == one).with_columns(
                pl.lit(one, rows.schema[column]).alias(column)
            )
            for one in rows[column].unique()
        )
    keys = [key for key in weights.columns if key != "weight" and key in rows.columns]
    weights = weights.select(*keys, "weight")
    return rows.join(weights, keys, "left", nulls_equal=True, maintain_order="left")
