"""`thieves run` and `thieves refine`."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline.cli.dashboard import Port, ReadOnly, serving_beside
from pipeline.cli.options import Data, Encoding, Format, OutputFormat, Scheduler, WorkerCount
from pipeline.cli.output import print_analysis, print_paragraphs, print_record, print_table
from pipeline.errors import RunError, StoreError
from pipeline.presentation.registry import ANALYSES
from pipeline.store.places import Folder
from pipeline.wording import counted, duration, say
from pipeline.workers.jobs import GAME_SECONDS
from sim import InputError

if TYPE_CHECKING:
    from pipeline import RunResult

_MOST_ROWS = 60


def _checked_report(page: Path | None) -> Path | None:
    if page:
        from pipeline.presentation.reporting import check_report_of_run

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
            help="Play just this many deals of each rule set and strategy, such as 5000 or 1M. "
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
            "--next", help="Play the study's number of deals again, on the seeds that come next."
        ),
    ] = False,
    limit: Annotated[
        str | None,
        typer.Option(
            "--for",
            metavar="TIME",
            help="Play for this long, such as 6h, going on to more deals wherever the figures "
            "are roughest.",
        ),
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
        bool,
        typer.Option(
            "--dashboard",
            help="Open the dashboard as soon as there are games, and afterwards go on refining "
            "its figures.",
        ),
    ] = False,
    port: Port = None,
    read_only: ReadOnly = False,
    encoding: Encoding = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Play games, store them, and print the win rates.

    Games that are already stored are not played again, so an interrupted run can be resumed.
    """
    folder, opens_dashboard = Folder(data), dashboard and not dry_run
    with serving_beside(folder, port, read_only) if opens_dashboard else nullcontext():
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
            _print_estimate(result, folder, form)
            return
        print_results(result, folder, form, opens_dashboard)
        if report and not (after := pipeline.status(data=data)).ok:
            raise RunError(f"Run {after.run}: {after.warning or after.error or after.refused}")
        if opens_dashboard and not read_only:
            say("\nRefining the figures at low priority. Stop that in the dashboard at any time.")
            refine(workers=workers, data=data)


def refine(
    limit: Annotated[
        str | None, typer.Option("--for", metavar="TIME", help="Stop after this long, such as 10m.")
    ] = None,
    workers: WorkerCount = None,
    data: Data = None,
) -> None:
    """Improve the roughest figures, at low priority, until stopped.

    This plays more games, solves more deals and examines more losses, with the built-in strategies.
    It adds at most 3 GB to the store.
    """
    from pipeline.workers.commands import end_with_starter, lower_priority

    end_with_starter()
    import_module("pipeline.tasks.running.run")  # so that it starts promptly on a busy machine
    lower_priority()
    pipeline.refine(time_limit=limit, workers=workers, data=data)


@contextmanager
def _reporting(out: Path | None, data: str | None) -> Iterator[None]:
    """Write the report after the block. If both fail, the run's error is the one to show."""
    try:
        yield
    except (InputError, RunError, StoreError, KeyboardInterrupt):
        if out:
            with suppress(InputError, StoreError, OSError):
                pipeline.report(out, data=data)
        raise
    if out:
        say(f"Wrote {pipeline.report(out, data=data).out}.")


def _print_estimate(found: "pipeline.Estimate", folder: Folder, form: Format) -> None:
    from pipeline.tasks.running.run import too_large

    if form == Format.table:
        sizes = map(decimal, (found.bytes, found.free_bytes))
        row = f"{found.games:,}", duration(found.seconds), found.workers, *sizes
        print_table(["games to play", "time", "workers", "disk", "free disk"], [row])
        say("Estimated from a short sample, without post-mortems. Nothing was written.")
    else:
        print_record(vars(found), form)
    if not found.fits:
        say(too_large(found, folder))


def print_results(result: "RunResult", folder: Folder, form: Format, opens_dashboard: bool) -> None:
    if result.ended_by == "done" and not (result.games_played or opens_dashboard):
        say("To play new deals, add --next.")
    rates = result.win_rates.drop("won_seeds")
    if form != Format.table:
        print_analysis("win_rates", rates, form)
    elif len(rates) > _MOST_ROWS:
        _print_summary(result, folder, opens_dashboard)
    elif not rates.is_empty():
        print_analysis("win_rates", rates, form, bare=True)
        _print_verdicts(result)


def _print_verdicts(result: "RunResult") -> None:
    if result.winnability.is_empty():
        return
    print()
    print_analysis("winnability", result.winnability, Format.table, bare=True)
    if result.winnability["unknown"].sum():
        print(f"\n{ANALYSES['winnability'].note}")


def _print_summary(result: "RunResult", folder: Folder, opens_dashboard: bool) -> None:
    from pipeline.presentation.findings import run_headlines
    from pipeline.presentation.names import game_name

    headlines = list(run_headlines(result.win_rates, result.winnability))
    for rules in dict.fromkeys(headline.rules for headline in headlines):
        print(f"\n{game_name(rules)}")
        for line in (headline for headline in headlines if headline.rules == rules):
            print_paragraphs(str(line), bullet="- ")
    print()
    if any(headline.is_rough for headline in headlines) and not opens_dashboard:
        print(f"To improve the rough figures: {folder.command('refine')}")
    rule_sets = counted(result.win_rates["rules"].n_unique(), "rule set")
    print(f"For the win rates under all {rule_sets}: {folder.command('analyse', 'win-rates')}")
    if not opens_dashboard:
        print(f"Next, explore the charts and replay games: {folder.command('dashboard')}")
