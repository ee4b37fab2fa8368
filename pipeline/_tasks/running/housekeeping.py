"""What a run does for the store besides adding games: merging small shards, and checking files."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from pipeline._store import READERS_SECONDS, Fault, Run, Shard, Writer
from pipeline._tasks.progress import Reporter
from pipeline._tasks.upkeep.checking import damaged_postmortems, damaged_shard_files
from pipeline._tasks.upkeep.merging import (
    WORTH_MERGING,
    merge_postmortems,
    merge_shards,
    small_merges,
)
from pipeline._tasks.upkeep.repairing import set_damage_aside
from pipeline._workers import Pool

#: Each timed run checks one of this many shares of the store, in turn.
NIGHTS_TO_CHECK_ALL = 30


def check_share(writer: Writer, run: Run, pool: Pool, reporter: Reporter) -> Run:
    """Verify the checksums of the next share of the files. Returns the run with the counts."""
    before = writer.before
    checks = [r for r in before.runs if r.files_checked is not None and not r.copied]
    turn = len(checks) % NIGHTS_TO_CHECK_ALL

    def is_due(name: str) -> bool:
        return zlib.crc32(name.encode()) % NIGHTS_TO_CHECK_ALL == turn

    shards = [shard for shard in before.shards if is_due(shard.name("games"))]
    postmortems = list(filter(is_due, before.names("postmortems")))
    faults = [*damaged_shard_files(writer.folder, shards)]
    faults += damaged_postmortems(writer.folder, postmortems)
    checked = replace(run, files_checked=sum(len(s.sizes) for s in shards) + len(postmortems))
    return _after_setting_aside(writer, checked, faults, pool, reporter)


def check_shards(
    writer: Writer, run: Run, shards: Sequence[Shard], pool: Pool, reporter: Reporter
) -> Run:
    """Set aside any damaged file of these shards, before the run relies on them."""
    faults = list(damaged_shard_files(writer.folder, shards))
    return _after_setting_aside(writer, run, faults, pool, reporter)


def merge_small_files(
    writer: Writer, run: Run, shards: Sequence[Shard], pool: Pool, reporter: Reporter, room: float
) -> Run:
    """Merge those of these shards that are small, and the files of post-mortems."""
    small = [shard for group in small_merges(shards) for shard in group]
    if (checked := check_shards(writer, run, small, pool, reporter)) != run:
        return checked
    merge_shards(writer, small_merges(shards), READERS_SECONDS, reporter, room)
    merge_postmortems(writer, READERS_SECONDS, WORTH_MERGING)
    return run


def _after_setting_aside(
    writer: Writer, run: Run, faults: Sequence[Fault], pool: Pool, reporter: Reporter
) -> Run:
    for name, problem, _ in faults:
        reporter.say(f"Warning: {name} is {problem}. This run will replace it if it can.")
    if faults:
        set_damage_aside(writer, faults, pool)
    return replace(run, files_damaged=run.files_damaged + len(faults))
