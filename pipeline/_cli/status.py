"""`thieves status`."""

from typing import Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline._cli.options import Data, Format, OutputFormat
from pipeline._cli.output import print_record, print_table
from pipeline._plurals import counted
from pipeline._store import Folder
from pipeline._tasks import duration, printable

_ENDINGS = {
    "precise": "when every win rate was precise enough",
    "time": "when the time was up",
    "size": "when the store reached its size limit",
}


def status(
    max_age: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Also fail if the last run started longer ago than this, such as 26h.",
        ),
    ] = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Say how the last run ended, and whether the store has a known fault.

    The exit code is 1 if it has one, if the run failed, was cut short or stored nothing although it
    had work to do, or if a later run could not start.
    """
    found, folder = pipeline.status(max_age=max_age, data=data), Folder(data)
    if form != Format.table:
        print_record(vars(found), form)
    elif found.started is None:
        nothing = f"Nothing has run in {folder}. Start with: {folder.command('run')}"
        print(printable(found.warning or found.refused or nothing))
    else:
        from pipeline._tasks import seconds_since

        other_fault = found.refused or found.warning or found.error
        is_late = not (found.ok or other_fault) and found.status in ("finished", "running")
        age = duration(seconds_since(found.started))
        # A run plays more than it planned if it replaces the games of a damaged file.
        is_within_plan = found.games_planned and found.games_planned >= (found.games_played or 0)
        planned = f" of {found.games_planned:,}" if is_within_plan else ""
        stored = counted(found.stored_games, "game")
        lines = {
            "study": found.study,
            "started": f"{found.started[:19]} UTC, {age} ago{' (too long)' * is_late}",
            "played": f"{found.games_played:,}{planned} games, {decimal(found.bytes or 0)}",
            "ended": _ENDINGS.get(found.ended_by or ""),
            "checked": found.files_checked and counted(found.files_checked, "file"),
            "damaged": found.files_damaged and counted(found.files_damaged, "file"),
            "error": found.error,
            "since then": found.refused,
            "store": f"{stored}, {decimal(found.stored_bytes)} in {folder}",
            "fault": found.warning,
        }
        print_table([f"Run {found.run}", found.status], (line for line in lines.items() if line[1]))
    raise typer.Exit(0 if found.ok else 1)
