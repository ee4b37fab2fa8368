"""Running the SQL files that lie beside the analyses."""

from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._store import Folder, explaining_damage, is_import
from sim._parsing import require_type

EXAMPLES = 8  # how many example seeds each row of an analysis lists

_FILES = {path.stem: path for path in Path(__file__).parent.rglob("*.sql")}


def sql_text(name: str) -> str:
    return _FILES[name].read_text(encoding="utf-8")


def run_query(connection: DuckDBPyConnection, name: str, /, **parameters: Any) -> pl.DataFrame:
    """The result of the SQL file of this name."""
    return run_sql(connection, sql_text(name), parameters)


def run_sql(connection: DuckDBPyConnection, sql: str, parameters: Any = None) -> pl.DataFrame:
    """In a query, `_either` stands for the private views of its `$strategy` or `$strategies`.

    Those are the imported games' views for an import, and otherwise the strategies' games'.
    pipeline/_store/sql/either_kind.sql describes them.
    """
    named = parameters or {}
    is_imported = any(map(is_import, [named.get("strategy"), *named.get("strategies", ())]))
    sql = sql.replace("_either.", "_imports." if is_imported else "_store.")
    with explaining_damage():
        return connection.sql(sql, params=parameters).pl()


def store_command(connection: DuckDBPyConnection, *words: str) -> str:
    """A `thieves` command on the store that a connection shows."""
    [(folder,)] = connection.execute("select _store.folder()").fetchall()
    return Folder(folder).command(*words)


def require_connection(value: object) -> None:
    advice = 'a connection to a store, such as pipeline.connect("data")'
    require_type(value, DuckDBPyConnection, "The first argument", advice)
