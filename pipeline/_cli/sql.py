"""`thieves sql`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._cli.options import Data, Format, OutputFormat
from pipeline._cli.output import print_rows
from pipeline._tasks import say
from sim import InputError

if TYPE_CHECKING:
    from pipeline._store import Snapshot

TABLE_ROWS = 1000


def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="DuckDB SQL, or - to read standard input.")
    ],
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Query the views: games, moves, verdicts, postmortems, rule_sets, strategies and more."""
    import duckdb

    from pipeline._store import (
        Folder,
        Snapshot,
        columns_and_rows,
        explaining_damage,
        open_views,
        sql_error_message,
    )

    text = (sys.stdin.read() if query == "-" else query).lstrip("\ufeff")
    if not text.strip("; \t\r\n"):
        raise InputError('The query is empty. Try: thieves sql "from games limit 5"')
    snapshot = Snapshot.take(Folder(data))
    _warn_of_gaps(snapshot, text)
    try:
        with _ended_by_ctrl_c(), explaining_damage(), open_views(snapshot) as connection:
            result = connection.sql(text)
            if result is None:  # a statement with no rows, such as COPY
                return
            columns, rows = columns_and_rows(result)
            head = list(islice(rows, TABLE_ROWS + 1))  # so that most errors precede any output
            shown = head[:TABLE_ROWS] if form == Format.table else chain(head, rows)
            print_rows(columns, shown, form)
    except duckdb.Error as error:
        raise InputError(sql_error_message(error)) from None
    if form == Format.table and len(head) > TABLE_ROWS:
        say(f"A table shows the first {TABLE_ROWS:,} rows. For all, add --format csv.")


def _warn_of_gaps(snapshot: "Snapshot", query: str) -> None:
    from pipeline._presentation import percent

    folder, shards = snapshot.folder, snapshot.shards
    if not shards:
        say(f"{folder} has no games yet. Play some with: {folder.command('run')}")
    elif "moves" in query.lower():
        there = set(snapshot.files("moves"))
        kept = sum(shard.kept_games for shard in shards if shard.file(folder, "moves") in there)
        if kept < (games := sum(shard.games for shard in shards)):
            say(f"The view `moves` covers {kept:,} of {games:,} games ({percent(kept / games)}).")


@contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """At once, since DuckDB may not heed Python's handler until the query is done."""
    handlers = {n: signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
