"""`thieves postmortem`."""

from typing import Annotated

import typer

import pipeline
from pipeline._cli.options import (
    Conflicts,
    Data,
    Deep,
    Format,
    OutputFormat,
    RuleSet,
    Scheduler,
    WorkerCount,
)
from pipeline._cli.tables import print_analysis
from pipeline._store import Folder, without_version
from pipeline._tasks import say
from sim._solver import POSTMORTEM_BUDGET


def postmortem(
    rules: RuleSet = "forty-thieves",
    strategy: Annotated[str, typer.Option(metavar="S", help="Who played the games.")] = "planner",
    games: Annotated[
        str, typer.Option(metavar="N", help="How many lost games, from the lowest seed up.")
    ] = "50",
    budget: Annotated[
        str, typer.Option(metavar="N", help="The solver's positions for each question.")
    ] = f"{POSTMORTEM_BUDGET:_}",
    deep: Deep = False,
    conflicts: Conflicts = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Find where logged games were lost, with every card known. It goes on where it left off."""
    result = pipeline.postmortem(
        rules,
        strategy,
        games=games,
        budget=budget,
        deep=deep,
        conflicts=conflicts,
        workers=workers,
        scheduler=scheduler,
        data=data,
    )
    names = ["postmortem_outcomes", "fatal_moves", "loss_timing"]
    for number, name in enumerate(names if form == Format.table else names[:1]):
        if not (frame := getattr(result, name)).is_empty():
            print("\n" * bool(number), end="")
            print_analysis(name, frame, form)
    if result.unfinished and not deep and conflicts is None:
        pairing = "--rules", result.rules, "--strategy", without_version(result.strategy)
        further = Folder(data).command("postmortem", *pairing, "--games", games, "--deep")
        say(
            f"\nThe losing move is still unknown in {result.unfinished:,} of them. "
            f"To search further: {further}"
        )
