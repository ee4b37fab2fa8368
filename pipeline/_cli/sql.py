"""`thieves sql`."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipeline._cli.options import Data, Format, OutputFormat
from pipeline._cli.output import print_rows, say
from sim import InputError

if TYPE_CHECKING:
    from pipeline._store.snapshot import Snapshot

TABLE_ROWS = 1000
_BATCH_ROWS = 10_000
_ODD_TYPES = re.compile(r"\b(INTERVAL|BIGNUM|BIT|UHUGEINT|VARIANT|DATE|TIME|GEOMETRY)\b")


def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="DuckDB SQL, or - to read standard input.")
    ],
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Query the views: games, moves, verdicts, postmortems, rule_sets, strategies and more."""
    import duckdb

    from pipeline._store.folder import Folder
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.views import explaining_damage, open_views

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
            columns = _distinct(result.columns)
            rows = _rows(_with_plain_types(result).arrow(_BATCH_ROWS))
            head = list(islice(rows, TABLE_ROWS + 1))  # so that most errors precede any output
            shown = head[:TABLE_ROWS] if form == Format.table else chain(head, rows)
            print_rows(columns, shown, form)
    except duckdb.Error as error:
        raise InputError(re.sub(r"\n+", "\n", str(error))[:1000]) from None
    if form == Format.table and len(head) > TABLE_ROWS:
        say(f"A table shows the first {TABLE_ROWS:,} rows. For all, add --format csv.")


def _warn_of_gaps(snapshot: "Snapshot", query: str) -> None:
    folder, shards = snapshot.folder, snapshot.shards
    if not shards:
        say(f"{folder} has no games yet. Play some with: {folder.command('run')}")
    elif "moves" in query.lower():
        bare = sum(shard.games for shard in shards if not shard.path(folder, "moves").exists())
        if bare:
            say(f"The view `moves` lacks {bare:,} games, whose files have been deleted.")


@contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """At once, since DuckDB may not heed Python's handler until the query is done."""
    handlers = {n: signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _with_plain_types(result: Any) -> Any:
    """With DuckDB's own text for the types that Arrow would hand over as raw numbers or bytes."""
    odd = [bool(_ODD_TYPES.search(str(kind))) for kind in result.types]
    cast = (f"#{n}::varchar" if is_odd else f"#{n}" for n, is_odd in enumerate(odd, 1))
    return result.project(", ".join(cast)) if any(odd) else result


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
