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
from pipeline._cli.run_results import print_results
from pipeline._errors import RunError, StoreError
from pipeline._store import Folder
from pipeline._tasks import duration, say
from pipeline._workers import GAME_SECONDS
from sim import InputError


def _checked_report(page: Path | None) -> Path | None:
    if page:
        from pipeline._presentation import check_report_of_run

        check_report_of_run(page)
    return page


def run(
    study: Annotated[
        str | None,
        typer.Argument(
            metavar="STUDY",
            help="A TOML file, or a packaged study: starter, options, nightly, findings or "
            "findings-deep. Default: starter, unless you give --rules or --strategy.",
        ),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULES", help="A rule set to play, such as robie+redeals=1. May be repeated."
        ),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STRATEGY",
            help="A strategy to play it, such as tips, planner+effort=5, tuned.toml or "
            "mine.py:choose. May be repeated.",
        ),
    ] = None,
    deals: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="How many deals each strategy plays under each rule set, such as 5000 or 1M. "
            "Default: 10k.",
        ),
    ] = None,
    first_seed: Annotated[
        str | None, typer.Option(metavar="SEED", help="The seed of the first deal. Default: 0.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OPTION",
            help="Also play each rule set with this one option changed. Write columns for its "
            "usual values, columns=7,8 for your own, or all for every option. May be repeated.",
        ),
    ] = None,
    grid: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OPTION",
            help="Play every combination of the values of these options. Give it once for each "
            "option, written as for --vary.",
        ),
    ] = None,
    keep_moves: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE",
            help="Write rows in the moves table for only this share of the games, such as 5%. "
            "Every game can still be replayed.",
        ),
    ] = None,
    onwards: Annotated[
        bool,
        typer.Option(
            "--next", help="Add another batch of new deals for every rule set and strategy."
        ),
    ] = False,
    limit: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Stop after this long, such as 6h.")
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(
            metavar="POINTS",
            help="Play until each win rate is known to within this many percentage points, such "
            "as 0.1.",
        ),
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            help="Keep the store within this size, such as 20GB, by dropping old move rows.",
        ),
    ] = None,
    game_limit: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="Stop a strategy of your own if one game takes longer than this. Default: "
            f"{GAME_SECONDS}s.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            callback=_checked_report,
            help="Write the HTML report afterwards, even if the run fails. The exit code is then "
            "1 whenever that of thieves status would be.",
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option(
            "--dry-run", help="Estimate the games, time and disk space needed, and store nothing."
        ),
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
    """Play games, store them, and print the win rates.

    Games that are already stored are not played again, so an interrupted run can be resumed.
    """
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
    print_results(result, Folder(data), form, opens_dashboard=dashboard)
    if report and not (after := pipeline.status(data=data)).ok:
        raise RunError(f"Run {after.run}: {after.warning or after.error or after.refused}")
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
