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
        str | None, typer.Option(metavar="TIME", help="Drop move rows this old, such as 30d.")
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="Drop the oldest move rows to fit this, such as 50GB."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    wait: Annotated[
        str, typer.Option(metavar="TIME", help="For queries under way, before files are removed.")
    ] = "3s",
    rewrite: Annotated[
        bool, typer.Option("--rewrite", help="Also rewrite files of an earlier format in today's.")
    ] = False,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Instead, write dropped move rows again.")
    ] = False,
    rules: Annotated[str | None, typer.Option(metavar="R", help="Rebuild only these.")] = None,
    strategy: Annotated[str | None, typer.Option(metavar="S", help="Rebuild only these.")] = None,
    keep_moves: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Rebuild only this share, such as 5%.")
    ] = None,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Free space by dropping move rows, and merge small shards. Every game and replay is kept."""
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
        print(f"Rebuilt the move rows of shards with {counted(result.games, 'game')}: {sizes}.")
    else:
        games, shards = counted(result.games, "game"), counted(result.shards_before, "shard")
        print(
            f"{'Would drop' if dry_run else 'Dropped'} the move rows of {games}, "
            f"with {shards} merged into {result.shards_after:,}: {sizes}."
        )
        if rewrite:
            print(
                f"Shards of an earlier format: {result.rewritten:,} {'to be ' * dry_run}rewritten."
            )
    if max_size is not None and result.bytes_after > read_bytes(max_size, "--max-size"):
        raise StoreError(
            f"The games alone take more than {max_size}, and prune never removes a game. "
            "Raise --max-size."
        )
