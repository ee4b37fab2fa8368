"""`thieves sql`."""

import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Any

import typer

from pipeline._cli.options import Data, Format, OutputFormat
from pipeline._cli.output import print_rows, say
from sim import InputError

TABLE_ROWS = 1000
_BATCH_ROWS = 10_000


def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="DuckDB SQL, or - to read standard input.")
    ],
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Query the views: games, moves, wanted_cards, rule_sets, strategies and runs."""
    import duckdb

    from pipeline._store.folder import Folder
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.views import explaining_damage, open_views

    text = (sys.stdin.read() if query == "-" else query).lstrip("\ufeff")
    if not text.strip("; \t\r\n"):
        raise InputError('The query is empty. Try: thieves sql "from games limit 5"')
    snapshot = Snapshot.take(Folder(data))
    if not snapshot.shards:
        say(f"{snapshot.folder} has no games yet. Play some with: {snapshot.folder.command('run')}")
    try:
        with explaining_damage(), open_views(snapshot) as connection:
            result = connection.sql(text)
            if result is None:  # a statement with no rows, such as COPY
                return
            rows = _rows(result.arrow(_BATCH_ROWS))
            head = list(islice(rows, TABLE_ROWS + 1))  # so that most errors precede any output
            shown = head[:TABLE_ROWS] if form == Format.table else chain(head, rows)
            print_rows(_distinct(result.columns), shown, form)
    except duckdb.Error as error:
        raise InputError(re.sub(r"\n+", "\n", str(error))[:1000]) from None
    if form == Format.table and len(head) > TABLE_ROWS:
        say(f"A table shows the first {TABLE_ROWS:,} rows. For all, add --format csv.")


def _rows(batches: Any) -> Iterator[tuple[Any, ...]]:
    import duckdb

    try:
        for batch in batches:
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except (OSError, OverflowError, ValueError) as error:  # Arrow recasts a failure mid-stream
        raise duckdb.Error(str(error)) from None


def _distinct(columns: list[str]) -> list[str]:
    """Names that can be the keys of a JSON object."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names
