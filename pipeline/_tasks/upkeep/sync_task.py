"""`pipeline.sync`."""

import os
from contextlib import suppress
from dataclasses import dataclass

from pipeline._errors import StoreError
from pipeline._store import (
    READERS_SECONDS,
    Bucket,
    Folder,
    Place,
    Snapshot,
    Writer,
    is_address,
    open_writer,
    rebuilt,
    spare_names,
)
from pipeline._tasks.progress import Reporter
from pipeline._tasks.upkeep.checking import check_shards
from pipeline._tasks.upkeep.copying import Copier
from pipeline._tasks.upkeep.merging import merge_shards, small_merges
from sim import InputError
from sim._parsing import require_type


@dataclass(frozen=True)
class SyncResult:
    """What was copied. `ok` says whether the target now has a sound copy of everything."""

    ok: bool
    games: int
    bytes: int
    postmortems: int
    skipped: list[str]  # the files of either store that are damaged, missing or cannot be used
    imported_games: int = 0


def sync(
    source: str | os.PathLike[str], target: str | os.PathLike[str], *, progress: bool = True
) -> SyncResult:
    """Copy the games, imports and post-mortems that `target` lacks, as `thieves sync` does.

    Each is a folder or an address like `s3://bucket/folder`. The target's files are checked,
    and faulty ones are copied again. No game is deleted or doubled. After an interruption, call it
    again to continue.
    """
    origin, destination = _place(source, "source"), _place(target, "target")
    reporter = Reporter(progress)
    origin.check()
    if not origin.is_store():
        raise InputError(
            f"There is no store at {origin}. The first argument must be the store to copy from."
        )
    if _real_name(origin) == _real_name(destination):
        raise InputError(f"The source and the target are both {origin}. Change one.")
    try:
        theirs = Snapshot.take_any(origin)
        with open_writer(destination, "sync") as writer:
            result = _copy(theirs, writer, reporter)
            if isinstance(destination, Folder):
                with suppress(StoreError):  # a faulty file, which is in the result
                    merge_shards(
                        writer, small_merges(writer.store.identified), READERS_SECONDS, reporter
                    )
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(
            "That was interrupted. What was copied is kept; run it again to continue."
        )
        raise
    return result


def _copy(theirs: Snapshot, writer: Writer, reporter: Reporter) -> SyncResult:
    origin, target, ours = theirs.place, writer.place, writer.store
    with reporter.counting(f"Checking {target}.", len(ours.entries), unit="shards") as advance:
        faults = dict(check_shards(target, ours.entries, lambda: advance(1)) + ours.known_faults())
    faulty = [shard for shard in ours.entries if not faults.keys().isdisjoint(shard.names)]
    listed = rebuilt(origin) if theirs.manifest_fault else theirs
    copier = Copier(listed, writer, faulty)
    sound = (shard for shard in ours.of_kind("games") if shard not in faulty)
    lacking = sum(s.games for s in listed.of_kind("games")) - sum(s.games for s in sound)
    with reporter.counting(f"Copying what {target} lacks.", lacking) as advance:
        copier.copy(advance)
    skipped = [*(name for name, _ in theirs.known_faults()), *copier.skipped]
    if isinstance(origin, Folder):  # a bucket's unlisted files are left from an interrupted sync
        skipped += spare_names(origin)
    skipped += (f"{target}/{n}" for shard in copier.faulty for n in shard.names if n in faults)
    games, size, postmortems, imported = map(
        copier.copied.__getitem__, ("games", "bytes", "postmortems", "imported_games")
    )
    return SyncResult(not skipped, games, size, postmortems, [*dict.fromkeys(skipped)], imported)


def _place(where: str | os.PathLike[str], name: str) -> Place:
    require_type(where, str | os.PathLike, name, "a folder, or an address like s3://bucket/folder")
    if not str(where).strip():
        raise InputError(f"The {name} is empty. Give a folder, or an address like s3://bucket/x.")
    return Bucket(str(where), name) if is_address(where) else Folder(where, name)


def _real_name(place: Place) -> str:
    return str(place.root.resolve() if isinstance(place, Folder) else place)
