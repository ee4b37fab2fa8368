"""`thieves import`."""

from pathlib import Path
from typing import Annotated

import typer

import pipeline
from pipeline.cli.options import Data, Encoding, Format, OutputFormat
from pipeline.cli.output import print_record
from pipeline.errors import RunError
from pipeline.store.places import Folder
from pipeline.wording import counted, printable, say
from sim import InputError
from sim.parsing.values import quoted


def import_games(
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="What to call these games in the store.")
    ],
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="The games, as JSON Lines, JSON, CSV or Parquet."),
    ] = None,
    rules: Annotated[
        str | None, typer.Option(metavar="RULES", help="The rule set that they were played under.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove every game that was imported as NAME.")
    ] = False,
    encoding: Encoding = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Check and store games that were played elsewhere.

    A game with an illegal move or a bad deal is skipped, and the exit code is then 1.
    """
    if remove:
        if file or rules:
            raise InputError("--remove takes only --name. Leave out the file and --rules.")
        removed = pipeline.remove_import(name, data=data)
        if form == Format.table:
            print(printable(f"Removed {counted(removed, 'game')} imported as {quoted(name)}."))
        else:
            print_record({"name": name, "removed": removed}, form)
        return
    if not (file and rules):
        missing = "the rules that the games were played under" if file else "the file of games"
        raise InputError(f"Give {missing}, as in: games.jsonl --rules forty-thieves")
    result = pipeline.import_games(file, rules, name, data=data)
    for fault in result.faults:
        say(str(fault))
    if form == Format.table:
        counts = {
            "Finished by sending the last cards home": result.auto_finished,
            "Longer than when last imported": result.replaced,
            "Already stored": result.already_there,
        }
        more = "".join(f" {what}: {count:,}." for what, count in counts.items() if count)
        print(printable(f"Imported {counted(result.added, 'game')} as {quoted(name)}.{more}"))
    else:
        print_record(vars(result) | {"faults": [fault._asdict() for fault in result.faults]}, form)
    if result.added:
        command = Folder(data).command
        say(f"For their win rate: {command('analyse', 'imported-win-rates')}")
        say(f"To see them: {command('dashboard')}, and open the page Your games.")
    if not result.ok:
        listed = f" The first {len(result.faults):,} are listed." * (
            result.skipped > len(result.faults)
        )
        is_most = result.skipped > result.added + result.already_there
        advice = f" Check that they were played under {rules}, with the same options." * is_most
        raise RunError(f"{counted(result.skipped, 'game')} had to be skipped.{listed}{advice}")
