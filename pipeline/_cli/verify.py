"""`thieves verify`."""

from typing import Annotated

import typer

from pipeline._cli.options import Data, Format, OutputFormat, WorkerCount, existing_store
from pipeline._cli.output import print_rows, say
from pipeline._errors import StoreError


def verify(
    repair: Annotated[
        bool, typer.Option("--repair", help="Set faulty files aside, and make them again.")
    ] = False,
    sample: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**6, help="Games to replay move by move.")
    ] = 200,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Check every file of the store, and replay a sample of its games. Exit 1 on any fault."""
    from pipeline._upkeep.checking import check_store

    folder = existing_store(data)
    files, replayed, faults = check_store(folder, sample)
    if faults or form != Format.table:
        rows = ([str(fault.path.relative_to(folder.root)), fault.problem] for fault in faults)
        print_rows(["file", "problem"], rows, form)
    summary = (
        f"Checked {files:,} files and replayed {replayed:,} games: {len(faults) or 'none'} faulty."
    )
    (print if form == Format.table else say)(summary)
    if not faults:
        return
    if not repair:
        raise StoreError(
            f"The store has faults. To mend them: {folder.command('verify', '--repair')}"
        )

    from pipeline._run.pools import open_pool
    from pipeline._store.writer import open_writer
    from pipeline._upkeep import repairing

    with open_writer(folder, "verify --repair") as writer, open_pool(workers) as pool:
        notes = repairing.repair(writer, faults, pool)
    say(f"What was left of the faulty files is in {folder.given / folder.set_aside.name}.")
    if notes:
        raise StoreError("\n".join(["Not everything could be made again.", *notes]))
    say("Repaired.")
