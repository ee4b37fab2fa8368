"""`pipeline.verify`."""

from dataclasses import dataclass

from pipeline._store import CANNOT_REPLAY, Where, damaged_imports, open_writer
from pipeline._tasks.arguments import existing_store
from pipeline._tasks.progress import Reporter
from pipeline._tasks.upkeep.checking import check_store
from pipeline._tasks.upkeep.repairing import repair_store
from pipeline._workers import open_pool, read_workers
from sim._parsing import read_flag, read_number

_MAX_SAMPLE = 10**6


@dataclass(frozen=True)
class VerifyResult:
    """What was checked and found. `ok` says whether the store is sound now."""

    ok: bool
    files: int
    replayed: int  # how many games were replayed
    faults: list[tuple[str, str]]  # pairs of a path within the store and its problem
    unrepaired: list[str]  # what cannot be made again and how to get it back


def verify(
    *,
    repair: bool = False,
    sample: int = 200,
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
) -> VerifyResult:
    """Check every file of the store and replay a `sample` of its games, as `thieves verify` does.

    With `repair`, the index and other records are rebuilt from the Parquet files, and faulty files
    are set aside and made again.
    """
    games, repair = read_number(sample, "sample", 0, _MAX_SAMPLE), read_flag(repair, "repair")
    folder, workers, reporter = existing_store(data), read_workers(workers), Reporter(progress)
    files, replayed, faults = check_store(folder, games, reporter)
    imported_files, in_imports = damaged_imports(folder)
    named = [(fault.name, fault.problem) for fault in (*faults, *in_imports)]
    files, lasting = files + imported_files, [CANNOT_REPLAY] * bool(in_imports)
    if not (faults and repair):
        return VerifyResult(not named, files, replayed, named, lasting)
    with open_writer(folder, "verify --repair") as writer, open_pool(workers) as pool:
        notes = repair_store(writer, faults, pool) + lasting
    if folder.set_aside.exists():
        reporter.say(f"The faulty files have been moved to {folder.given / folder.set_aside.name}.")
    return VerifyResult(not notes, files, replayed, named, notes)
