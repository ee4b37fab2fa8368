"""Running a query that may only read the views, in a process that is killed at a limit.

DuckDB's own limits do not cover everything: one huge string or a long-running function escapes
them. The process runs this module as a program, with JSON in and out.
"""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import duckdb
import psutil

from pipeline.errors import StoreError
from pipeline.store.checked_reading import ROOT
from pipeline.store.places import Folder
from pipeline.store.query_results import as_json, columns_and_rows, sql_error_message
from pipeline.store.views import viewing
from sim import InputError

MAX_SECONDS = 20
MAX_MEMORY = 10**9
MAX_ROWS = 10_000
MAX_BYTES = 20 * 10**6
MAX_QUERY_LENGTH = 20_000
_ELSEWHERE = "Narrow it with a filter on rules and strategy, or run it with thieves sql."
_running_queries = threading.BoundedSemaphore(2)  # queries at once, among all viewers
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest"}
_ENDS_PIVOT_COLUMN = {",", ")", ";", "using", "group", "order", "limit"}
_COMMENT = duckdb.token_type.comment
_ONLY_READS = "Only one SELECT over the views can run here. For anything else, use thieves sql."


class QueryResult(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    cut: bool  # whether there were more than MAX_ROWS


def run_guarded(folder: Folder, query: str) -> QueryResult:
    """Raises `InputError` for a query that is wrong, refused or too costly."""
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError(f"A query may have {MAX_QUERY_LENGTH:,} characters. Use thieves sql.")
    command = [sys.executable, "-P", "-m", "pipeline.store.guarded_queries"]
    streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    # The request goes in a file, since a long one would not fit in a pipe.
    with tempfile.TemporaryFile() as request:
        request.write(json.dumps({"data": str(folder), "query": query}).encode())
        request.seek(0)
        with _running_queries, psutil.Popen(command, stdin=request, **streams) as process:
            try:
                output = _watched(process)
            finally:
                with suppress(psutil.Error):
                    process.kill()
    reply = json.loads(output) if output else {"error": f"The query crashed. {_ELSEWHERE}"}
    if "error" in reply:
        raise InputError(reply["error"])
    return QueryResult(**reply)


def _watched(process: Any) -> bytes:
    deadline = time.monotonic() + MAX_SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=0.05)
            return b"" if process.returncode else output
        with suppress(psutil.Error):
            if process.memory_info().rss > MAX_MEMORY:
                raise InputError(f"The query needs over {MAX_MEMORY / 1e9:g} GB. {_ELSEWHERE}")
    raise InputError(f"The query was stopped after {MAX_SECONDS} s. {_ELSEWHERE}")


def answer(folder: Folder, query: str) -> dict[str, Any]:
    with viewing(folder) as connection:
        checkable = _with_pivots_closed(query)
        _check(connection, query, checkable)
        connection.execute("set allowed_directories = ?", [[ROOT]])
        connection.execute(
            f"""set memory_limit = '{MAX_MEMORY // 2}B'; set temp_directory = '';
            set enable_external_access = false; set lock_configuration = true"""
        )
        if checkable == query:
            result = connection.sql("from query($query)", params={"query": query})
        else:  # DuckDB's query() refuses a PIVOT that has no list of values
            result = connection.sql(query)
        columns, rows = columns_and_rows(result.limit(MAX_ROWS + 1))
        head = list(islice(rows, MAX_ROWS + 1))
    return {"columns": columns, "rows": head[:MAX_ROWS], "cut": len(head) > MAX_ROWS}


def _with_pivots_closed(query: str) -> str:
    """The query with a list of values for each column of a PIVOT that has none.

    DuckDB finds such values with a statement of its own, and will not show us that one's parse
    tree. Given any values, a PIVOT is a plain SELECT that reads and calls just the same things.
    """
    text = f"{query}\n;".encode()
    starts = [start for start, kind in duckdb.tokenize(text.decode()) if kind != _COMMENT]
    clauses, additions = [""], []  # for each open bracket, which part of a PIVOT has been reached
    for start in starts:
        word = re.findall(rb"^(?:\w+|.)", text[start : start + 20])[0].lower().decode("latin-1")
        if clauses[-1] in ("on", "in") and word in _ENDS_PIVOT_COLUMN:
            additions += [start] * (clauses[-1] == "on")
            clauses[-1] = "on" if word == "," else ""
        elif (clauses[-1], word) in (("", "pivot"), ("pivot", "on"), ("on", "in")):
            clauses[-1] = word
        if word in "([{":
            clauses.append("")
        elif word in ")]}" and len(clauses) > 1:
            clauses.pop()
    for start in reversed(additions):
        text = text[:start] + b" in (null) " + text[start:]
    return text.decode() if additions else query


def _parse_tree(connection: duckdb.DuckDBPyConnection, query: str) -> dict[str, Any]:
    [(text,)] = connection.execute("select json_serialize_sql(?::varchar)", [query]).fetchall()
    return json.loads(text)


def _check(connection: duckdb.DuckDBPyConnection, query: str, checkable: str) -> None:
    if (tree := _parse_tree(connection, query)).get("error_type") == "parser":
        where = _pointer(query, int(tree.get("position", len(query))))
        raise InputError(f"That is not valid SQL: {tree['error_message']}\n{where}")
    if checkable != query:
        tree = _parse_tree(connection, checkable)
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
