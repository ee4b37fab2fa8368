"""`thieves verify`."""

from typing import Annotated

import typer

import pipeline
from pipeline._cli.options import Data, Format, OutputFormat, WorkerCount
from pipeline._cli.output import print_rows
from pipeline._errors import StoreError
from pipeline._plurals import counted
from pipeline._store import Folder
from pipeline._tasks import say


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
        say("Repaired.")
