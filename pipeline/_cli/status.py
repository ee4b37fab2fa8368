"""`thieves status` and `thieves report`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from pipeline._amounts import read_seconds
from pipeline._cli.options import Data, Format, OutputFormat, Overwrite, check_writable
from pipeline._cli.output import print_object, print_records, print_table, say
from pipeline._percent import duration
from sim import InputError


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
    from pipeline._store.snapshot import Snapshot

    allowed = None if max_age is None else read_seconds(max_age, "--max-age")
    snapshot = Snapshot.take(folder := Folder(data))
    last = snapshot.runs[-1] if snapshot.runs else None
    age = (datetime.now(UTC) - datetime.fromisoformat(last.started)).total_seconds() if last else 0
    late = allowed is not None and age > allowed
    record = {
        "ok": bool(last and last.status in ("finished", "running") and not late),
        **(vars(last) if last else {"run": None, "status": "never run"}),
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
        }
        print_table([f"Run {last.run}", last.status], (line for line in lines.items() if line[1]))
    raise typer.Exit(0 if record["ok"] else 1)


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path(
        "report.html"
    ),
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many of the last runs are the night's.")
    ] = 1,
    charts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart there, as SVG.")
    ] = None,
    overwrite: Overwrite = False,
    data: Data = None,
) -> None:
    """Write one HTML file: the night's work, current estimates, and what moved beyond chance."""
    from pipeline._report.charts import estimates
    from pipeline._report.page import chart_files, is_report, render
    from pipeline._store.folder import Folder, replace_file
    from pipeline._store.views import viewing

    check_writable(out, overwrite or is_report(out))  # yesterday's report may be replaced
    folder = Folder(data)
    with viewing(folder) as connection:
        if not connection.execute("from runs limit 1").fetchall():
            raise InputError(f"Nothing has run in {folder}. Start with: {folder.command('run')}")
        drawn = list(estimates(connection))
        files = {out: render(connection, runs, drawn)}
    if charts:
        files |= {charts / name: picture for name, picture in chart_files(drawn).items()}
    for path in files:
        check_writable(path, overwrite or is_report(path), "--out" if path == out else "--charts")
    for path, content in files.items():
        replace_file(path, content.encode())
    say(f"Wrote {out}" + (f", and {len(drawn)} charts in {charts}." if charts else "."))
