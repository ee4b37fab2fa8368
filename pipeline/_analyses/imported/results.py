"""How imported games went. In each analysis, `name` picks one import, and None takes them all."""

import unicodedata

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import EXAMPLES, run_query, run_sql, sql_text
from pipeline._statistics import share_columns
from sim._codes import CAUSES
from sim._parsing import read_flag, require_type


def imported_win_rates(
    connection: DuckDBPyConnection, name: str | None = None, by_player: bool = False
) -> pl.DataFrame:
    """One row for each import and rule set, or `by_player` for each `player` there.

    `win_rate` has a 95% interval from `low` to `high`, which takes the games to be independent.
    The counts are of `games`, `wins`, `wins_without_peeking`, games that were `abandoned` or
    `blocked`, games `with_undo`, and those in which the player `peeked` at a card and went back.
    """
    arguments = {"name": checked_name(name), "by_player": read_flag(by_player, "by_player")}
    rows = run_query(connection, "imported_rates", **arguments)
    return rows.with_columns(**share_columns("win_rate", "wins", "games"))


def imported_causes(connection: DuckDBPyConnection, name: str | None = None) -> pl.DataFrame:
    """Like `causes`, with a few `ids` in place of seeds. Abandoned games count as losses."""
    arguments = {"name": checked_name(name), "examples": EXAMPLES, "priorities": list(CAUSES)}
    return _with_shares(run_query(connection, "imported_causes", **arguments), "losses")


def imported_postmortem_outcomes(
    connection: DuckDBPyConnection, name: str | None = None
) -> pl.DataFrame:
    """The `share` of examined `games` by `outcome`: `dealt-lost`, `thrown-away` or `undecided`."""
    return _findings(connection, name, "outcome", "outcome")


def imported_fatal_moves(connection: DuckDBPyConnection, name: str | None = None) -> pl.DataFrame:
    """The `share` of known fatal moves of each `kind`."""
    return _findings(connection, name, "fatal_kind", "kind")


def _findings(
    connection: DuckDBPyConnection, name: str | None, column: str, heading: str
) -> pl.DataFrame:
    sql = sql_text("imported_findings").format(column=column, heading=heading)
    rows = run_sql(connection, sql, {"name": checked_name(name), "examples": EXAMPLES})
    return _with_shares(rows, "games")


def _with_shares(rows: pl.DataFrame, count: str) -> pl.DataFrame:
    total = pl.col(count).sum().over("name", "rules")
    return rows.select(pl.exclude("ids"), **share_columns("share", count, total), ids="ids")


def checked_name(name: str | None) -> str | None:
    require_type(name, str | None, "name", "the name of an import, or None")
    return name and unicodedata.normalize("NFC", name.strip())  # as it was when imported
