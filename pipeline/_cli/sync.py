"""`thieves sync`."""

from typing import Annotated

import typer
from rich.filesize import decimal

import pipeline
from pipeline._cli.options import Format, OutputFormat
from pipeline._cli.output import print_record
from pipeline._errors import StoreError
from pipeline._plurals import counted

_FILES_NAMED = 5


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
    elif result.games or result.postmortems or result.imported_games or not result.ok:
        imported = f", {counted(result.imported_games, 'imported game')}" * bool(
            result.imported_games
        )
        print(
            f"Copied {counted(result.games, 'game')} ({decimal(result.bytes)}){imported} and "
            f"{counted(result.postmortems, 'post-mortem')} to {target}."
        )
    else:
        print(f"Nothing to copy: {target} already holds a sound copy of all that {source} has.")
    if not result.ok:
        raise StoreError(
            f"Some files are faulty or could not be copied ({len(result.skipped):,} in all):\n"
            + "".join(f"  {name}\n" for name in result.skipped[:_FILES_NAMED])
            + "If the source was being pruned, just sync again. Otherwise, run thieves verify "
            "--repair on the store that has them."
        )
