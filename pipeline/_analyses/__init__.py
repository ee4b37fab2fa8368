"""Analyses: each a function from a connection to a Polars frame, with its SQL in `sql/`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

EXAMPLES = 8  # seeds that a row gives of the games behind it


def query(name: str) -> str:
    return (Path(__file__).with_name("sql") / f"{name}.sql").read_text(encoding="utf-8")


def ask(connection: "DuckDBPyConnection", name: str, /, **parameters: Any) -> "pl.DataFrame":
    """The result of one of the files in `sql/`."""
    return answer(connection, query(name), parameters)


def answer(connection: "DuckDBPyConnection", sql: str, parameters: Any = None) -> "pl.DataFrame":
    from pipeline._store.views import explaining_damage

    with explaining_damage():
        return connection.sql(sql, params=parameters).pl()
