"""`thieves postmortem`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._cli.options import (
    Conflicts,
    Data,
    Deep,
    Format,
    OutputFormat,
    RuleSet,
    Scheduler,
    WorkerCount,
    read_effort,
)
from sim import InputError, Rules
from sim._built_ins import POSTMORTEM_BUDGET
from sim._solver.requests import Effort
from sim._spelling import read_count

if TYPE_CHECKING:
    from pipeline._store.folder import Folder
    from pipeline._study.study import Inquest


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
    from pipeline._analyses import ask
    from pipeline._analyses.postmortems import fatal_moves, loss_timing, postmortem_outcomes
    from pipeline._cli.output import say
    from pipeline._cli.playing import play_missing
    from pipeline._cli.tables import print_analysis
    from pipeline._store.folder import Folder
    from pipeline._store.labels import runnable
    from pipeline._store.views import viewing
    from pipeline._study.schema import MAX_POSTMORTEMS
    from pipeline._study.study import Study

    sizes = read_count(games, "--games", MAX_POSTMORTEMS), read_effort(budget, deep, conflicts)
    folder = Folder(data)
    inquest = _inquest(folder, Rules.parse(rules), strategy, *sizes)
    play_missing(Study(None, [], [inquest]), folder, workers, scheduler)
    parts = [postmortem_outcomes, fatal_moves, loss_timing]
    with viewing(folder) as connection:
        for number, analysis in enumerate(parts if form == Format.table else parts[:1]):
            frame = analysis(connection, inquest.rules, inquest.strategy)
            if not frame.is_empty():
                print("\n" * bool(number), end="")
                print_analysis(analysis.__name__, frame, form)
        labels = {"rules": inquest.rules.label, "strategy": inquest.strategy.label}
        left = ask(connection, "unfinished_postmortems", **labels).item()
    if left and not inquest.effort.deep:
        pairing = "--rules", inquest.rules.label, "--strategy", runnable(inquest.strategy.label)
        further = folder.command("postmortem", *pairing, "--games", str(inquest.games), "--deep")
        say(f"\nThe losing move is still unknown in {left:,} of them. To search further: {further}")


def _inquest(
    folder: "Folder", rules: Rules, strategy: str, games: int, effort: Effort
) -> "Inquest":
    from pipeline._analyses.win_rates import win_rates
    from pipeline._cli.output import say
    from pipeline._store.labels import find_label, runnable
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.views import viewing
    from pipeline._study.study import Inquest

    stored = {known.label: known for known in Snapshot.take(folder).catalog.strategies}
    label = find_label(stored, strategy)
    with viewing(folder) as connection:
        rates = win_rates(connection, rules, label)
    played = sum(rates["games"])
    losses = played - sum(rates["wins"])
    pairing = "--rules", rules.label, "--strategy", runnable(label)
    more = folder.command("run", *pairing, "--deals", str(played + 10 * games))
    if not losses:
        raise InputError(f"{folder} has no game lost by {label} under {rules}. Play some: {more}")
    if losses < games:
        say(f"Only {losses:,} lost games are stored. For more: {more}")
    return Inquest(rules, stored[label], games, effort)
