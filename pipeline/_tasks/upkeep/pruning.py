"""Freeing space. Only move rows are ever deleted, and they can be rebuilt from the games."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._errors import StoreError
from pipeline._store import (
    SCHEMAS,
    WON_SEEDS,
    Folder,
    Shard,
    Snapshot,
    Writer,
    checksum,
    damaged_file,
    flush_to_disk,
    write_parquet,
)

# A replay reads its shard's whole `games` file, so merged shards stay modest.
_MERGED_GAMES = 50_000
_MERGED_BYTES = 20 * 10**6
_GROUP_ROWS = 1 << 18
#: Merged files are written before the old ones go, so this much room is needed meanwhile.
_BYTES_AT_ONCE = 200 * 10**6


class PrunePlan(NamedTuple):
    stripped: list[Shard]  # the shards that lose their move rows
    merges: list[list[Shard]]  # groups of shards to merge, as they are once those rows are gone


def store_bytes(shards: Sequence[Shard]) -> int:
    return sum(sum(shard.sizes.values()) for shard in shards)


def plan_prune(snapshot: Snapshot, older_than: float | None, max_bytes: int | None) -> PrunePlan:
    """Plan which move rows to drop and which shards to merge.

    Rows are dropped if their run started at least `older_than` seconds ago. More are dropped,
    oldest first, until the store fits in `max_bytes`.
    """
    started = {run.run: datetime.fromisoformat(run.started) for run in snapshot.runs}
    present = datetime.now(UTC)
    stripped, size = {}, store_bytes(snapshot.shards)
    for shard in sorted(snapshot.shards, key=lambda shard: (shard.run, -shard.first_seed)):
        age = present - started.get(shard.run, present)
        too_old = older_than is not None and age >= timedelta(seconds=older_than)
        if "moves" in shard.sizes and (too_old or (max_bytes is not None and size > max_bytes)):
            stripped[id(shard)] = shard
            size -= shard.sizes["moves"]
    after = (
        [shard.without_moves() if id(shard) in stripped else shard for shard in shards]
        for shards in snapshot.by_pairing().values()
    )
    merges = [group for shards in after for group in _neighbours(shards) if len(group) > 1]
    return PrunePlan(list(stripped.values()), merges)


def _neighbours(shards: Sequence[Shard]) -> Iterator[list[Shard]]:
    group: list[Shard] = []
    games = size = 0
    for shard in shards:
        games, size = games + shard.games, size + store_bytes([shard])
        follows = (
            group and group[-1].seeds.stop == shard.first_seed and group[-1].keeps == shard.keeps
        )
        if not (follows and games <= _MERGED_GAMES and size <= _MERGED_BYTES):
            yield group
            group, games, size = [], shard.games, store_bytes([shard])
        group.append(shard)
    yield group


def apply_prune(
    writer: Writer, plan: PrunePlan, wait: float, advance: Callable[[int], None]
) -> None:
    """Each step leaves a consistent store, and gives running queries `wait` seconds to finish."""
    if plan.stripped:
        writer.exchange(plan.stripped, [shard.without_moves() for shard in plan.stripped], wait)
    old: list[Shard] = []
    new: list[Shard] = []
    for group in plan.merges:
        old += group
        new.append(_merged(writer.folder, group))
        advance(new[-1].games)
        if store_bytes(new) >= _BYTES_AT_ONCE or group is plan.merges[-1]:
            writer.exchange(old, new, wait)
            old, new = [], []


def _merged(folder: Folder, group: Sequence[Shard]) -> Shard:
    """Merge a group into one staged shard, which takes the newest of their run numbers."""
    totals: dict[str, Any] = {
        name: sum(getattr(shard, name) for shard in group)
        for name in ("games", "kept_games", "moves", "wins", "home", "cpu_seconds")
    }
    totals["won_seeds"] = [seed for shard in group for seed in shard.won_seeds][:WON_SEEDS]
    merged = replace(group[0], run=max(s.run for s in group), sizes={}, checksums={}, **totals)
    for table in group[0].sizes:
        path = folder.staging / merged.staged_name(table)
        write_parquet(path, table, _row_groups(folder, group, table))
        flush_to_disk(path)
        merged.sizes[table], merged.checksums[table] = path.stat().st_size, checksum(path)
    return merged


def _row_groups(folder: Folder, group: Sequence[Shard], table: str) -> Iterator[pa.Table]:
    parts = []
    for shard in group:
        path = shard.path(folder, table)
        if not (path.exists() and shard.is_sound(folder, table)):
            raise StoreError(damaged_file(path))
        with pq.ParquetFile(path) as file:
            parts.append(file.read().cast(SCHEMAS[table]))
    rows = pa.concat_tables(parts)
    return (rows.slice(start, _GROUP_ROWS) for start in range(0, len(rows), _GROUP_ROWS))
