"""`thieves run`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline._cli.dashboard import Port, choose_port, serve
from pipeline._cli.options import Data, Format, OutputFormat, Scheduler, WorkerCount
from pipeline._cli.output import print_record, print_table
from pipeline._cli.tables import print_analysis
from pipeline._errors import RunError, StoreError
from pipeline._presentation import ANALYSES
from pipeline._store import Folder
from pipeline._tasks import duration, say
from pipeline._workers import GAME_SECONDS
from sim import InputError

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
    until: Annotated[
        str | None,
        typer.Option(
            metavar="POINTS", help="Play until each win rate is known to ± this, such as 0.1."
        ),
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="Keep the store within this size, such as 20GB."),
    ] = None,
    game_limit: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help=f"Stop your own strategy if a game takes longer. Default: {GAME_SECONDS}s.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the HTML report afterwards, even on a failure."),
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
    if dashboard and not dry_run:
        choose_port(port)  # a busy port is better known before the run than after
    with _reporting(None if dry_run else report, data):
        result = pipeline.run(
            study,
            rules=rules or None,
            strategies=strategy or None,
            deals=deals,
            first_seed=first_seed,
            vary=vary or (),
            grid=grid or (),
            keep_moves=keep_moves,
            onwards=onwards,
            time_limit=limit,
            until=until,
            max_size=max_size,
            game_limit=game_limit,
            dry_run=dry_run,
            workers=workers,
            scheduler=scheduler,
            data=data,
        )
    if isinstance(result, pipeline.Estimate):
        _print_estimate(result, Folder(data), form)
        return
    _print_results(result, Folder(data), form)
    if dashboard:
        serve(Folder(data), port)


@contextmanager
def _reporting(out: Path | None, data: str | None) -> Iterator[None]:
    """Write the report after the block. If both fail, the run's error is the one to show."""
    try:
        yield
    except (InputError, RunError, StoreError):
        if out:
            with suppress(InputError, StoreError, OSError):
                pipeline.report(out, data=data)
        raise
    if out:
        say(f"Wrote {pipeline.report(out, data=data).out}.")


def _print_estimate(found: "pipeline.Estimate", folder: Folder, form: Format) -> None:
    from pipeline._tasks import too_large

    if form == Format.table:
        sizes = map(decimal, (found.bytes, found.free_bytes))
        row = f"{found.games:,}", duration(found.seconds), found.workers, *sizes
        print_table(["games to play", "time", "workers", "disk", "free disk"], [row])
        say("Estimated from a short sample, without post-mortems. Nothing was written.")
    else:
        print_record(vars(found), form)
    if not found.fits:
        say(too_large(found, folder))


def _print_results(result: "pipeline.RunResult", folder: Folder, form: Format) -> None:
    rates, verdicts = result.win_rates.drop("won_seeds"), result.winnability
    if form != Format.table:
        print_analysis("win_rates", rates, form)
        return
    if rates.is_empty():
        return
    shown = rates.head(_ROWS_OF_A_LARGE_STUDY) if len(rates) > 2 * _ROWS_OF_A_LARGE_STUDY else rates
    print_analysis("win_rates", shown, form, bare=True)
    if len(shown) < len(rates):
        print(f"And {len(rates) - len(shown):,} more: {folder.command('analyse', 'win-rates')}")
    if not verdicts.is_empty():
        print()
        print_analysis(
            "winnability",
            verdicts.head(2) if len(shown) < len(rates) else verdicts,
            form,
            bare=True,
        )
        if verdicts["unknown"].sum() and not any("deep=true" in s for s in rates["strategy"]):
            print(f"\n{ANALYSES['winnability'].note}")
