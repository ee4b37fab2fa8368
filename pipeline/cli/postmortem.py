"""`thieves postmortem`."""

from typing import Annotated, Any

import typer

import pipeline
from pipeline.cli.options import (
    Budget,
    Conflicts,
    Data,
    Deep,
    Format,
    OutputFormat,
    RuleSet,
    Scheduler,
    WorkerCount,
)
from pipeline.cli.output import print_analysis
from pipeline.store.labels import IMPORTED, import_label, without_version
from pipeline.store.places import Folder
from pipeline.wording import player_name, say
from sim.solving.limits import SearchLimits


def postmortem(
    rules: RuleSet = "forty-thieves",
    strategy: Annotated[
        str, typer.Option(metavar="STRATEGY", help="The strategy that played the games.")
    ] = "planner",
    imported: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Examine the games that were imported under this name. --rules and --strategy "
            "are then ignored.",
        ),
    ] = None,
    games: Annotated[
        str,
        typer.Option(
            metavar="N", help="How many lost games to examine, starting from the lowest seed."
        ),
    ] = "50",
    budget: Budget = None,
    deep: Deep = None,
    conflicts: Conflicts = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Find the move at which each lost game became unwinnable.

    This is judged with every card known. Games that have already been examined are skipped.
    """
    options: dict[str, Any] = {
        "games": games,
        "budget": budget,
        "deep": deep,
        "conflicts": conflicts,
    }
    player = strategy if imported is None else import_label(imported)
    result = pipeline.postmortem(
        rules, player, workers=workers, scheduler=scheduler, data=data, **options
    )
    print_findings(result, ["postmortem_outcomes", "fatal_moves", "loss_timing"], form)
    source = replay_options(result.rules, result.strategy)
    for examples in result.fatal_moves.select("^(seeds|ids)$").to_series()[:1]:
        replay = Folder(data).command("replay", str(examples[0]), *source)
        say(f"\nTo see where one of these games was lost: {replay}")
    if result.unfinished and not SearchLimits.read(budget, deep, conflicts).deep:
        source[-1] = source[-1] if result.rules is None else without_version(source[-1])
        further = Folder(data).command("postmortem", *source, "--games", games)
        say(
            f"\nThe fatal move is still unknown in {result.unfinished:,} of them. "
            f"To search further: {further}"
        )


def replay_options(rules: str | None, strategy: str) -> list[str]:
    if rules is None:
        return ["--imported", strategy.removeprefix(IMPORTED)]
    return ["--rules", rules, "--strategy", player_name(strategy)]


def print_findings(result: object, names: list[str], form: Format) -> None:
    from pipeline.analyses.imported import by_import_name

    frames = {name: getattr(result, name) for name in names}
    if form != Format.table:
        first = frames[names[0]]
        print_analysis(names[0], by_import_name(first) if "ids" in first else first, form)
    elif frames[names[0]].is_empty():
        say("There is no lost game to examine.")
    else:
        for number, name in enumerate(name for name in names if not frames[name].is_empty()):
            print("\n" * bool(number), end="")
            print_analysis(name, frames[name], form)
