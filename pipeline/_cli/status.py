"""`thieves status`."""

from typing import Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline._cli.options import Data, Format, OutputFormat
from pipeline._cli.output import print_record, print_table
from pipeline._store import Folder, missing_games_warning
from pipeline._tasks import duration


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
    found, folder = pipeline.status(max_age=max_age, data=data), Folder(data)
    if form != Format.table:
        print_record(vars(found), form)
    elif found.started is None:
        print(f"Nothing has run in {folder}. Start with: {folder.command('run')}")
    else:
        from pipeline._tasks import seconds_since

        late = " (too long)" * (not found.ok and found.status in ("finished", "running"))
        age = duration(seconds_since(found.started))
        planned = "" if found.games_planned is None else f" of {found.games_planned:,}"
        lines = {
            "study": found.study,
            "started": f"{found.started[:19]} UTC, {age} ago{late}",
            "played": f"{found.games_played:,}{planned} games, {decimal(found.bytes or 0)}",
            "error": found.error,
            "store": f"{found.stored_games:,} games, {decimal(found.stored_bytes)} in {folder}",
            "warning": found.lost_games and missing_games_warning(folder, found.lost_games),
        }
        print_table([f"Run {found.run}", found.status], (line for line in lines.items() if line[1]))
    raise typer.Exit(0 if found.ok else 1)
