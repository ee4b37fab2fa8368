"""Running a guarded query in its own process, which is killed if it exceeds a limit.

DuckDB's own limits do not cover everything: one huge string or a long-running function escapes
them.
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from pipeline._store.places import Folder
from sim import InputError

MAX_SECONDS = 20
MAX_MEMORY = 10**9
MAX_ROWS = 10_000
MAX_BYTES = 20 * 10**6
MAX_QUERY_LENGTH = 20_000
_ELSEWHERE = "Narrow it with a filter on rules and strategy, or run it with thieves sql."
_running_queries = threading.BoundedSemaphore(2)  # queries at once, among all viewers


class QueryResult(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    cut: bool  # whether there were more than MAX_ROWS


def run_guarded(folder: Folder, query: str) -> QueryResult:
    """Raises `InputError` for a query that is wrong, refused or too costly."""
    if len(query) > MAX_QUERY_LENGTH:
        raise InputError(f"A query may have {MAX_QUERY_LENGTH:,} characters. Use thieves sql.")
    command = [sys.executable, "-P", "-m", "pipeline._store.user_sql.guarded"]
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
