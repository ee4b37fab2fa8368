"""Running a query that may only read the views. This is a program, with JSON in and out.

There are three overlapping guards. The statement must parse as one SELECT that calls no table
functions except a few harmless ones. It runs through DuckDB's `query()`, which refuses anything
that writes. Finally, DuckDB may open only the store's own Parquet files.
"""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import duckdb

from pipeline._errors import StoreError
from pipeline._store.filesystem import ROOT
from pipeline._store.places import Folder
from pipeline._store.user_sql.limits import MAX_BYTES, MAX_MEMORY, MAX_ROWS
from pipeline._store.user_sql.results import columns_and_rows, sql_error_message
from pipeline._store.user_sql.values import as_json
from pipeline._store.views import viewing
from sim import InputError

_TABLE_FUNCTIONS = {"range", "generate_series", "unnest"}
_ONLY_READS = "Only one SELECT over the views can run here. For anything else, use thieves sql."


def answer(folder: Folder, query: str) -> dict[str, Any]:
    with viewing(folder) as connection:
        _check(connection, query)
        connection.execute("set allowed_directories = ?", [[ROOT]])
        connection.execute(
            f"""set memory_limit = '{MAX_MEMORY // 2}B'; set temp_directory = '';
            set enable_external_access = false; set lock_configuration = true"""
        )
        limited = f"from query($query) limit {MAX_ROWS + 1}"
        columns, rows = columns_and_rows(connection.sql(limited, params={"query": query}))
        head = list(islice(rows, MAX_ROWS + 1))
    return {"columns": columns, "rows": head[:MAX_ROWS], "cut": len(head) > MAX_ROWS}


def _check(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    [(text,)] = connection.execute("select json_serialize_sql(?::varchar)", [query]).fetchall()
    tree = json.loads(text)
    if tree.get("error_type") == "parser":
        where = _pointer(query, int(tree.get("position", len(query))))
        raise InputError(f"That is not valid SQL: {tree['error_message']}\n{where}")
    if tree["error"] or len(tree["statements"]) != 1:
        raise InputError(_ONLY_READS)
    for node in _nodes(tree):
        kind = str(node.get("type"))
        function = node["function"].get("function_name") if kind == "TABLE_FUNCTION" else "range"
        if function not in _TABLE_FUNCTIONS or kind.endswith("_QUERY_NODE"):
            raise InputError(_ONLY_READS)


def _pointer(query: str, position: int) -> str:
    """The line that holds the character at this position, with a caret under it."""
    *earlier, start = query[:position].split("\n")
    line = start[-60:] + query[position:].partition("\n")[0][:40]
    heading = f"Line {len(earlier) + 1}: "
    return f"{heading}{line}\n{'^':>{len(heading) + len(start[-60:]) + 1}}"


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def main() -> None:
    request = json.load(sys.stdin)
    try:
        reply = as_json(answer(Folder(request["data"]), request["query"]))
        if len(reply) > MAX_BYTES:
            raise InputError(f"The result is over {MAX_BYTES // 10**6} MB. Ask for less.")
    except duckdb.PermissionException:
        reply = as_json({"error": _ONLY_READS})
    except duckdb.Error as error:
        reply = as_json({"error": sql_error_message(error).split("\nLINE 1: from query(")[0]})
    except (InputError, StoreError, RecursionError) as error:
        reply = as_json({"error": str(error)})
    sys.stdout.write(reply)


if __name__ == "__main__":
    main()
