"""`thieves status`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from pipeline._amounts import read_seconds
from pipeline._cli.options import Data, Format, OutputFormat
from pipeline._cli.output import print_object, print_records, print_table
from pipeline._percent import duration

_PRIVATE = ("host", "pid")


def status(
    max_age: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Also fail if no run has started this lately, such as 26h."
        ),
    ] = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Say how the last run ended. Exit 0 if it finished or is still going, else 1."""
    from rich.filesize import decimal

    from pipeline._store.folder import Folder
    from pipeline._store.runs import Run
    from pipeline._store.snapshot import Snapshot

    allowed = None if max_age is None else read_seconds(max_age, "--max-age")
    snapshot = Snapshot.take(folder := Folder(data))
    last = snapshot.runs[-1] if snapshot.runs else None
    age = (datetime.now(UTC) - datetime.fromisoformat(last.started)).total_seconds() if last else 0
    late = allowed is not None and age > allowed
    record = {
        "ok": bool(last and last.status in ("finished", "running") and not late),
        **{name: getattr(last, name, None) for name in Run.__annotations__ if name not in _PRIVATE},
        "status": last.status if last else "never run",
        "lost_games": snapshot.lost_games,
        "stored_games": sum(shard.games for shard in snapshot.shards),
        "stored_bytes": (size := sum(sum(shard.sizes.values()) for shard in snapshot.shards)),
    }
    if form == Format.json:
        print_object(record)
    elif form == Format.csv:
        print_records([record], form)
    elif last is None:
        print(f"Nothing has run in {folder}. Start with: {folder.command('run')}")
    else:
        planned = "" if last.games_planned is None else f" of {last.games_planned:,}"
        lines = {
            "study": last.study,
            "started": f"{last.started[:19]} UTC, {duration(age)} ago" + " (too long)" * late,
            "played": f"{last.games_played:,}{planned} games, {decimal(last.bytes)}",
            "error": last.error,
            "store": f"{record['stored_games']:,} games, {decimal(size)} in {folder}",
            "warning": snapshot.loss,
        }
        print_table([f"Run {last.run}", last.status], (line for line in lines.items() if line[1]))
    raise typer.Exit(0 if record["ok"] else 1)
