"""Making a store smaller: dropping move rows, which can be rebuilt, and merging small files."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain
from math import inf

import pyarrow as pa

from pipeline.store.manifest import Snapshot
from pipeline.store.shard_files import combined, examined_shard, read_rows
from pipeline.store.shards import EXAMINATIONS, Shard, ShardFiles, by_keys, total_bytes
from pipeline.store.writer import Writer
from pipeline.tasks.progress import Reporter
from pipeline.tasks.upkeep.checking import check_shards
from pipeline.wording import counted

# A replay reads its shard's whole `games` file, so merged shards stay modest.
_MERGED_GAMES = 50_000
_MERGED_BYTES = 20 * 10**6
_SMALL = 1 / 4  # of those limits
#: Merged files are written before the old ones go, so this much room is needed meanwhile.
_BYTES_AT_ONCE = 200 * 10**6
#: A run merges only when that saves this many files, so that a short run does not wait for it.
WORTH_MERGING = 200


def rows_to_drop(snapshot: Snapshot, older_than: float | None, excess: float) -> list[Shard]:
    """The shards that are to lose their move rows.

    They are those whose run started at least `older_than` seconds ago, and then more, oldest first,
    until `excess` bytes are freed. A shard whose `games` file is faulty keeps its rows, since the
    repair may need them.
    """
    started = {run.run: datetime.fromisoformat(run.started) for run in snapshot.runs}
    present, dropped = datetime.now(UTC), []
    for shard in sorted(
        snapshot.shards, key=lambda s: (started.get(s.run, present), -s.first_seed)
    ):
        age = present - started.get(shard.run, present)
        too_old = older_than is not None and age >= timedelta(seconds=older_than)
        is_due = "moves" in shard.files and (too_old or excess > 0)
        if is_due and not check_shards(snapshot.place, [shard.without_moves()]):
            dropped.append(shard)
            excess -= shard.files["moves"].size
    return dropped


def drop_rows(writer: Writer, shards: Sequence[Shard], wait: float) -> None:
    if shards:
        writer.commit([shard.without_moves() for shard in shards], shards, wait=wait)


def plan_merges(shards: Sequence[Shard]) -> list[list[Shard]]:
    """Groups of shards that can each become one. A group may be of one.

    A pairing's post-mortems make one group, as do its reviews, and its games must follow one
    another. Imported games are never merged, so that a backup's copy of each shard is recognised.
    """
    games = by_keys(s for s in shards if s.kind == "games" and not s.imported).values()
    examined = (by_keys(s for s in shards if s.kind == kind).values() for kind in EXAMINATIONS)
    return [*(group for pairing in games for group in _neighbours(pairing)), *chain(*examined)]


def small_merges(shards: Iterable[Shard]) -> list[list[Shard]]:
    """The merges that a run does by itself. A shard of a fair size is never rewritten by them."""
    small = [
        shard
        for shard in shards
        if shard.games <= _SMALL * _MERGED_GAMES and total_bytes([shard]) <= _SMALL * _MERGED_BYTES
    ]
    groups = [group for group in plan_merges(small) if len(group) > 1]
    return groups if sum(len(group) - 1 for group in groups) >= WORTH_MERGING else []


def _neighbours(shards: Sequence[Shard]) -> Iterator[list[Shard]]:
    group: list[Shard] = []
    games = size = 0
    for shard in shards:
        games, size = games + shard.games, size + total_bytes([shard])
        if group and not (
            (group[-1].seeds.stop, group[-1].keeps) == (shard.first_seed, shard.keeps)
            and games <= _MERGED_GAMES
            and size <= _MERGED_BYTES
        ):
            yield group
            group, games, size = [], shard.games, total_bytes([shard])
        group.append(shard)
    yield group


def merge_shards(
    writer: Writer,
    groups: Sequence[Sequence[Shard]],
    wait: float,
    reporter: Reporter,
    room: float = inf,
) -> None:
    """Each step leaves a consistent store, and gives running queries `wait` seconds to finish.

    The new files take at most `room` bytes beside the old, and a larger group is left as it is.
    """
    room = min(room, writer.place.free_bytes() / 2, _BYTES_AT_ONCE)
    if not (groups := [group for group in groups if total_bytes(group) <= room]):
        return
    old: list[Shard] = []
    new: list[Shard] = []
    size, heading = 0, f"Rewriting {counted(sum(map(len, groups)), 'shard')} as {len(groups):,}."
    with reporter.counting(heading, len(groups), unit="shards") as advance:
        for group in groups:
            if (size := size + total_bytes(group)) > room:
                writer.commit(new, old, wait=wait)
                old, new, size = [], [], total_bytes(group)
            old += group
            new.append(writer.stage(_merged(writer, group)))
            advance(1)
        writer.commit(new, old, wait=wait)


def _merged(writer: Writer, group: Sequence[Shard]) -> ShardFiles:
    first, identity = group[0], writer.catalog.identity(group[0].keys)
    if first.kind != "games":
        rows = pa.concat_tables(read_rows(writer.place, shard, first.kind) for shard in group)
        return examined_shard(first, first.kind, rows, identity)
    blank = first.blank(range(first.first_seed, group[-1].seeds.stop))
    return combined(writer.place, group, blank, identity)
