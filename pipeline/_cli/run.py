"""`thieves run`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._cli.dashboard import Port, choose_port, serve
from pipeline._cli.options import Data, Format, OutputFormat, WorkerCount
from pipeline._cli.output import say
from pipeline._errors import RunError

if TYPE_CHECKING:
    from pipeline._store.folder import Folder
    from pipeline._study.study import Study

_ROWS_OF_A_LARGE_STUDY = 30


def run(
    study: Annotated[
        str | None,
        typer.Argument(
            metavar="STUDY",
            help="A TOML file, or a packaged study. With no --rules or --strategy: starter.",
        ),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="R", help="A rule set, such as robie+redeals=1. May be repeated."),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="S",
            help="Such as planner+effort=5, tuned.toml or mine.py:choose. May be repeated.",
        ),
    ] = None,
    deals: Annotated[
        str | None,
        typer.Option(metavar="N", help="Deals for each, such as 5000 or 1M. Default: 10k."),
    ] = None,
    first_seed: Annotated[
        str | None, typer.Option(metavar="K", help="The seed of the first deal. Default: 0.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION", help="Also play its usual values, or those of all options."),
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION", help="Give it twice to play every pair of usual values."),
    ] = None,
    workers: WorkerCount = None,
    dashboard: Annotated[
        bool, typer.Option("--dashboard", help="Open the dashboard afterwards.")
    ] = False,
    port: Port = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Play the games that the store lacks, and print the win rates."""
    from pipeline._store.folder import Folder
    from pipeline._study.study import load_study

    asked = load_study(
        study, rules or (), strategy or (), deals, first_seed, vary or (), grid or ()
    )
    folder = Folder(data)
    if dashboard:
        choose_port(port)  # a busy port is better known before the run than after
    play_missing(asked, folder, workers)

    _print_results(asked, folder, form)
    if dashboard:
        serve(folder, port)


def play_missing(asked: "Study", folder: "Folder", workers: int | None) -> None:
    from rich.filesize import decimal

    from pipeline._cli.progress import show_progress
    from pipeline._run.runner import run_study

    started = time.monotonic()
    try:
        done = run_study(asked, folder, workers, show_progress)
    except KeyboardInterrupt:
        raise RunError(
            "The run was interrupted. Finished games are kept; run the same command to go on."
        ) from None
    if done.games_planned:
        say(
            f"Played {done.games_played:,} games and logged {done.moves:,} moves in "
            f"{time.monotonic() - started:.1f} s: {decimal(done.bytes)} in {folder}."
        )
    elif asked.games:
        say(f"Nothing to play: {folder} already holds all {asked.games:,} games.")
    if done.postmortems:
        say(f"Examined {done.postmortems:,} lost games.")


def _print_results(study: "Study", folder: "Folder", form: Format) -> None:
    from pipeline._analyses.win_rates import win_rates
    from pipeline._analyses.winnability import winnability
    from pipeline._cli.tables import print_analysis
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.views import explaining_damage, open_views

    snapshot = Snapshot.take(folder).near((r.rules, r.seeds) for r in study.requests)
    solved = [request for request in study.requests if request.strategy.name == "solver"]
    with explaining_damage(), open_views(snapshot) as connection:
        rates = win_rates(connection, _asked=study.requests)
        cut = form == Format.table and len(rates) > 2 * _ROWS_OF_A_LARGE_STUDY
        shown = rates.head(_ROWS_OF_A_LARGE_STUDY) if cut else rates
        print_analysis("win_rates", shown.drop("won_seeds"), form, bare=True)
        if cut:
            print(f"And {len(rates) - len(shown):,} more: {folder.command('analyse', 'win-rates')}")
        if solved and form == Format.table:
            print()
            print_analysis("winnability", winnability(connection, _asked=solved), form, bare=True)
