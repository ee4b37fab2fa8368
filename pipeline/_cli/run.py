"""`thieves run`."""

from math import inf
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._cli.dashboard import Port, choose_port, serve
from pipeline._cli.options import Data, Format, OutputFormat, Scheduler, WorkerCount
from sim import InputError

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
        typer.Option(metavar="OPTION", help="Like columns, columns=7,8 or all. May be repeated."),
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION", help="Like --vary; twice, for every pair of values."),
    ] = None,
    keep_moves: Annotated[
        str | None,
        typer.Option(metavar="SHARE", help="Keep move rows for only some games, such as 5%."),
    ] = None,
    onwards: Annotated[
        bool, typer.Option("--next", help="Go on from the seeds that are already played.")
    ] = False,
    limit: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Stop after this long, such as 6h.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate the games, time and disk.")
    ] = False,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    dashboard: Annotated[
        bool, typer.Option("--dashboard", help="Open the dashboard afterwards.")
    ] = False,
    port: Port = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Play the games that the store lacks, and print the win rates."""
    from pipeline._amounts import read_seconds
    from pipeline._cli.playing import play_missing, print_estimate
    from pipeline._run.runner import Extent
    from pipeline._store.folder import Folder
    from pipeline._study.study import load_study

    flags = rules or (), strategy or (), deals, first_seed, vary or (), grid or (), keep_moves
    asked, folder = load_study(study, *flags), Folder(data)
    seconds = inf if limit is None else read_seconds(limit, "--for")
    if not seconds:
        raise InputError("--for 0 leaves no time to play. Give it longer, such as 6h.")
    extent = Extent(onwards, onwards and limit is not None and deals is None, seconds)
    if dry_run:
        print_estimate(asked, folder, extent, workers, scheduler, form)
        return
    if dashboard:
        choose_port(port)  # a busy port is better known before the run than after
    wanted = play_missing(asked, folder, workers, scheduler, extent)
    _print_results(asked._replace(requests=wanted), folder, form)
    if dashboard:
        serve(folder, port)


def _print_results(study: "Study", folder: "Folder", form: Format) -> None:
    from pipeline._analyses.win_rates import win_rates
    from pipeline._analyses.winnability import winnability
    from pipeline._analyses.wording import WORDINGS
    from pipeline._cli.tables import print_analysis
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.views import explaining_damage, open_views

    snapshot = Snapshot.take(folder).near((r.rules, r.seeds) for r in study.requests)
    solved = [request for request in study.requests if request.strategy.name == "solver"]
    with explaining_damage(), open_views(snapshot) as connection:
        rates = win_rates(connection, _asked=study.requests)
        if rates.is_empty() and form == Format.table:
            return
        cut = form == Format.table and len(rates) > 2 * _ROWS_OF_A_LARGE_STUDY
        shown = rates.head(_ROWS_OF_A_LARGE_STUDY) if cut else rates
        print_analysis("win_rates", shown.drop("won_seeds"), form, bare=True)
        if cut:
            print(f"And {len(rates) - len(shown):,} more: {folder.command('analyse', 'win-rates')}")
        if solved and form == Format.table:
            print()
            verdicts = winnability(connection, _asked=solved)
            print_analysis("winnability", verdicts, form, bare=True)
            if verdicts["unknown"].sum() and not any(r.strategy._is_deep for r in solved):
                print(f"\n{WORDINGS['winnability'].note}")
