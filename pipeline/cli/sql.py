"""`thieves sql`."""

import os
import shutil
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.options import Data, Format, OutputFormat
from pipeline.cli.output import print_rows
from pipeline.wording import say
from sim import InputError
from sim.parsing.text_files import decode_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

TABLE_ROWS = 1000


def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="DuckDB SQL, or - to read standard input.")
    ],
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Query the stored games with SQL.

    The main views are games, moves, verdicts, postmortems and imported_games. To list them all,
    use: thieves sql "show tables"
    """
    import duckdb

    from pipeline.store.manifest import Snapshot
    from pipeline.store.places import Folder
    from pipeline.store.query_results import sql_error_message
    from pipeline.store.views import viewing

    text = decode_text(sys.stdin.buffer.read(), "The query") if query == "-" else query
    if not text.strip("; \t\r\n"):
        raise InputError('The query is empty. Try: thieves sql "from games limit 5"')
    snapshot = Snapshot.take(Folder(data))
    if not snapshot.entries:
        say(f"{snapshot.place} has no games yet. Play some with: {snapshot.place.command('run')}")
    try:
        with viewing(snapshot) as connection:
            _until_ctrl_c(connection, lambda: _print_answer(connection, text, form))
    except duckdb.Error as error:
        raise InputError(sql_error_message(error)) from None


def _print_answer(connection: "DuckDBPyConnection", query: str, form: Format) -> None:
    from pipeline.store.query_results import columns_and_rows

    result = connection.sql(query)
    if result is None:  # a statement with no rows, such as COPY
        return
    columns, rows = columns_and_rows(result)
    head = list(islice(rows, TABLE_ROWS + 1))  # so that most errors precede any output
    print_rows(columns, head[:TABLE_ROWS] if form == Format.table else chain(head, rows), form)
    if form == Format.table and len(head) > TABLE_ROWS:
        say(f"A table shows the first {TABLE_ROWS:,} rows. For all, add --format csv.")


def _until_ctrl_c(connection: "DuckDBPyConnection", work: Callable[[], None]) -> None:
    """Work in another thread, since DuckDB may not heed Ctrl-C until its query is done.

    Ctrl-C ends the process at once, so it must delete what the query has spilled to disk.
    """
    [(spill,)] = connection.execute("select current_setting('temp_directory')").fetchall()
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        try:
            working.result()
        except KeyboardInterrupt:
            connection.interrupt()
            wait([working], timeout=1)
            shutil.rmtree(spill, ignore_errors=True)
            os._exit(128 + signal.SIGINT)
