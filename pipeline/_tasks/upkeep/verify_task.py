"""`pipeline.verify`."""

from dataclasses import dataclass

from pipeline._store import SET_ASIDE, Fault, Where, Writer, open_writer
from pipeline._tasks.arguments import existing_store
from pipeline._tasks.progress import Reporter
from pipeline._tasks.upkeep import repairing
from pipeline._tasks.upkeep.checking import (
    check_shards,
    check_store,
    faults_with_proofs,
    spare_files,
)
from pipeline._workers import Pool, open_pool, read_workers
from sim._parsing import read_flag, read_number

_MAX_SAMPLE = 10**6


@dataclass(frozen=True)
class VerifyResult:
    """What was checked and found. `ok` says whether the store is sound now, and lacks nothing."""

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
    forget: bool = False,
) -> VerifyResult:
    """Check every file of the store and replay a `sample` of its games, as `thieves verify` does.

    With `repair`, a faulty manifest is rebuilt from the Parquet files, and other faulty files are
    made again. `forget` does that too, and then gives up the games that cannot be made again.
    """
    games, repair = read_number(sample, "sample", 0, _MAX_SAMPLE), read_flag(repair, "repair")
    folder, workers, reporter = existing_store(data), read_workers(workers), Reporter(progress)
    forget = read_flag(forget, "forget")
    files, replayed, faults = check_store(folder, games, reporter)
    if not (repair or forget):
        return VerifyResult(not faults, files, replayed, list(faults), [])
    with open_writer(folder, "verify --repair") as writer, open_pool(workers) as pool:
        notes = _repair(writer, pool, forget) if faults else []
    if faults and folder.has(SET_ASIDE):
        reporter.say(f"Copies of the faulty files are in {folder.given / SET_ASIDE}.")
    return VerifyResult(not notes, files, replayed, list(faults), notes)


def _repair(writer: Writer, pool: Pool, forget: bool) -> list[str]:
    """Returns a note on each thing that could not be restored, with the way to restore it."""
    place, tried, notes = writer.place, set[Fault](), list[str]()
    postmortems = len(writer.store.of_kind("postmortems"))
    # The store is checked again, since its manifest may be new. One repair may uncover another.
    found = [*check_shards(place, writer.store.entries), *spare_files(place)]
    while faults := {*found, *faults_with_proofs(writer.store)} - tried:
        lost = repairing.repair_store(writer, faults, pool)
        tried |= faults
        if forget:
            repairing.forget(writer, lost)
        else:
            notes += (repairing.how_to_restore(writer, shard) for shard in lost)
    if lasting := faults_with_proofs(writer.store):
        names = dict(lasting)
        if forget:
            repairing.forget(writer, [s for s in writer.store.entries if s.name in names])
        else:
            notes = notes or [f"{name} is still {problem}." for name, problem in lasting]
            notes.append(
                "Queries that need those games will fail until they are back. To give them up "
                f"instead: {place.command('verify', '--forget')}"
            )
    if len(writer.store.of_kind("postmortems")) < postmortems and not forget:
        notes.append(
            "Some post-mortems were set aside. Run thieves postmortem to examine those games "
            "again, or sync from a backup."
        )
    return notes
