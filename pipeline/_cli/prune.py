"""`thieves prune`."""

from typing import Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline._cli.options import Data, Format, OutputFormat, WorkerCount
from pipeline._cli.output import print_record
from pipeline._errors import StoreError
from pipeline._plurals import counted
from pipeline._study import read_bytes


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
