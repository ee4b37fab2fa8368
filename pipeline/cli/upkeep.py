"""The commands that look after a store: `status`, `report`, `verify`, `prune` and `sync`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline.cli.options import Data, Format, OutputFormat, Overwrite, WorkerCount
from pipeline.cli.output import print_object, print_record, print_rows, print_table
from pipeline.errors import StoreError
from pipeline.store.places import Folder
from pipeline.study.amounts import read_bytes
from pipeline.wording import counted, duration, printable, say

_ENDINGS = {
    "precise": "when every win rate was precise enough",
    "time": "when the time was up",
    "stopped": "when it was stopped",
    "size": "when the store reached its size limit",
}
_FILES_NAMED = 5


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
        from pipeline.tasks.upkeep.status import seconds_since

        other_fault = found.refused or found.warning or found.error
        is_late = not (found.ok or other_fault) and found.status in ("finished", "running")
        age = duration(seconds_since(found.started))
        # A run plays more than it planned if it replaces the games of a damaged file.
        is_within_plan = found.games_planned and found.games_planned >= (found.games_played or 0)
        planned = f" of {found.games_planned:,}" if is_within_plan else ""
        games = "game" if (found.games_planned if planned else found.games_played) == 1 else "games"
        stored = counted(found.stored_games, "game")
        lines = {
            "study": found.study,
            "started": f"{found.started[:19]} UTC, {age} ago{' (too long)' * is_late}",
            "played": f"{found.games_played:,}{planned} {games}, {decimal(found.bytes or 0)}",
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


class _Format(StrEnum):
    html = "html"
    json = "json"


def report(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page to write. Default: report.html.")
    ] = None,
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many of the latest runs to report on.")
    ] = 1,
    charts: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write each chart to this folder, as SVG."),
    ] = None,
    overwrite: Overwrite = False,
    data: Data = None,
    form: Annotated[
        _Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="With json, print a summary for alerts, and write a page only if --out is given.",
        ),
    ] = _Format.html,
) -> None:
    """Write an HTML report on the latest run.

    It shows what was played, the current estimates, and any win rate that changed by more than
    chance would explain.
    """
    page = out or (Path("report.html") if form == _Format.html else None)
    written = pipeline.report(page, runs=runs, charts=charts, overwrite=overwrite, data=data)
    if form == _Format.json:
        print_object(written.summary)
    files = [str(page)] * bool(page) + [f"{len(written.charts)} charts in {charts}"] * bool(charts)
    if files:
        say(f"Wrote {', and '.join(files)}.")


def verify(
    repair: Annotated[
        bool,
        typer.Option(
            "--repair", help="Make faulty files again, and keep copies of them in damaged/."
        ),
    ] = False,
    forget: Annotated[
        bool,
        typer.Option("--forget", help="Repair, and give up the games that cannot be made again."),
    ] = False,
    sample: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=10**6, help="How many games to replay move by move."),
    ] = 200,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Check the store for damage.

    This checks every file and replays a sample of the games. The exit code is 1 if it finds a
    fault.
    """
    result = pipeline.verify(
        repair=repair, forget=forget, sample=sample, workers=workers, data=data
    )
    if result.faults or form != Format.table:
        print_rows(["file", "problem"], result.faults, form)
    summary = (
        f"Checked {counted(result.files, 'file')} and replayed {counted(result.replayed, 'game')}: "
        f"{len(result.faults) or 'none'} faulty."
    )
    (print if form == Format.table else say)(summary)
    if result.unrepaired:
        raise StoreError("\n".join(["Not everything could be rebuilt.", *result.unrepaired]))
    if not result.ok:
        repair_command = Folder(data).command("verify", "--repair")
        raise StoreError(f"The store has faults. To repair them: {repair_command}")
    if result.faults:
        gave_up = f" Gave up {counted(result.given_up, 'game')} that could not be made again."
        say(f"Repaired.{gave_up * bool(result.given_up)}")


def prune(
    older_than: Annotated[
        str | None,
        typer.Option(
            metavar="TIME", help="Drop the move rows that are older than this, such as 30d."
        ),
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            help="Drop the oldest move rows until the store fits this size, such as 50GB.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be dropped, and change nothing.")
    ] = False,
    wait: Annotated[
        str,
        typer.Option(
            metavar="TIME", help="How long to let running queries finish before files are removed."
        ),
    ] = "3s",
    rewrite: Annotated[
        bool,
        typer.Option(
            "--rewrite", help="Also convert files from earlier releases to the current format."
        ),
    ] = False,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Drop nothing, and write dropped move rows again.")
    ] = False,
    rules: Annotated[
        str | None, typer.Option(metavar="RULES", help="With --rebuild, only this rule set.")
    ] = None,
    strategy: Annotated[
        str | None, typer.Option(metavar="STRATEGY", help="With --rebuild, only this strategy.")
    ] = None,
    keep_moves: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE", help="With --rebuild, only this share of the games, such as 5%."
        ),
    ] = None,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Free disk space, without losing any game.

    This drops rows of the moves table, which can be rebuilt, and merges small files.
    """
    result = pipeline.prune(
        older_than=older_than,
        max_size=max_size,
        dry_run=dry_run,
        wait=wait,
        rewrite=rewrite,
        rebuild=rebuild,
        rules=rules,
        strategy=strategy,
        keep_moves=keep_moves,
        workers=workers,
        data=data,
    )
    sizes = f"from {decimal(result.bytes_before)} to {decimal(result.bytes_after)}"
    if form != Format.table:
        print_record(vars(result), form)
    elif rebuild:
        print(
            f"Rebuilt the move rows in shards that hold {counted(result.games, 'game')}. The "
            f"store went {sizes}."
        )
    else:
        games, shards = counted(result.games, "game"), counted(result.shards_before, "shard")
        if result.games:
            print(f"{'Would drop' if dry_run else 'Dropped'} the move rows of {games}.")
        if result.shards_after < result.shards_before:
            print(
                f"{'Would merge' if dry_run else 'Merged'} {shards} into {result.shards_after:,}."
            )
        if rewrite:
            old = counted(result.rewritten, "shard")
            print(f"{'Would rewrite' if dry_run else 'Rewrote'} {old} from an earlier format.")
        if result.bytes_after == result.bytes_before:
            print(f"The store stays at {decimal(result.bytes_after)}.")
        else:
            print(f"The store {'would go' if dry_run else 'went'} {sizes}.")
    if max_size is not None and result.bytes_after > read_bytes(max_size, "--max-size"):
        raise StoreError(
            f"The games alone take more than {max_size}, and prune never removes a game. "
            "Raise --max-size."
        )


def sync(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="The store to copy from: a folder, or s3://BUCKET/FOLDER."
        ),
    ],
    target: Annotated[
        str,
        typer.Argument(
            metavar="TARGET", help="The store to copy to, written in the same way. It may be new."
        ),
    ],
    form: OutputFormat = Format.table,
) -> None:
    """Back up a store, or merge one store into another.

    This checks TARGET's files, and copies the games that it lacks or that are damaged there. The
    exit code is 0 only if TARGET then holds a sound copy of everything.
    """
    result = pipeline.sync(source, target)
    if form != Format.table:
        print_record(vars(result), form)
    elif result.bytes or not result.ok:
        others = {"imported game": result.imported_games, "review": result.reviews}
        more = "".join(f", {counted(count, what)}" for what, count in others.items() if count)
        print(
            f"Copied {counted(result.games, 'game')}{more} and "
            f"{counted(result.postmortems, 'post-mortem')} to {target} ({decimal(result.bytes)})."
        )
    else:
        print(f"Nothing to copy: {target} already holds a sound copy of every game in {source}.")
    if not result.ok:
        raise StoreError(
            f"Some files are faulty or could not be copied ({len(result.skipped):,} in all):\n"
            + "".join(f"  {name}\n" for name in result.skipped[:_FILES_NAMED])
            + f"If {source} was being pruned, just sync again. Otherwise, run thieves verify "
            f"--repair on the store that holds them: {source}, unless the list names {target}."
        )
