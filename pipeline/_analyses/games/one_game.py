"""The stored rows of one game."""

from typing import Any

from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import run_query


def game_row(
    connection: DuckDBPyConnection, rules: str, strategy: str, seed: int
) -> dict[str, Any] | None:
    rows = run_query(connection, "one_game", rules=rules, strategy=strategy, seed=seed)
    return next(rows.iter_rows(named=True), None)


def postmortem_row(
    connection: DuckDBPyConnection, rules: str, strategy: str, seed: int
) -> dict[str, Any] | None:
    rows = run_query(connection, "one_postmortem", rules=rules, strategy=strategy, seed=seed)
    return next(rows.iter_rows(named=True), None)
