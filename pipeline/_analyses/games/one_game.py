"""The stored rows of one game, which is named by its seed or its id."""

from typing import Any

from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import run_query


def game_row(
    connection: DuckDBPyConnection, rules: str, strategy: str, game: int | str
) -> dict[str, Any] | None:
    rows = run_query(connection, "one_game", rules=rules, strategy=strategy, game=game)
    return next(rows.iter_rows(named=True), None)


def postmortem_row(
    connection: DuckDBPyConnection, rules: str, strategy: str, game: int | str
) -> dict[str, Any] | None:
    rows = run_query(connection, "one_postmortem", rules=rules, strategy=strategy, game=game)
    return next(rows.iter_rows(named=True), None)
