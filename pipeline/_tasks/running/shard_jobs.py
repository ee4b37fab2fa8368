"""Workers' jobs on shards. They are pure: seeds in, Parquet files out."""

import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pipeline._store import (
    EVERY_GAME,
    SCHEMAS,
    WON_SEEDS,
    Shard,
    checksum,
    flush_to_disk,
    game_rows,
    move_rows,
    unpack_line,
    write_parquet,
)
from pipeline._workers import TimeUpError
from sim import Rules, Strategy
from sim._codes import WON
from sim._compile import Array
from sim._engine import Rows
from sim._solver import work_seconds
from sim._strategies import BATCH_MOVES, Batch, compile_strategy, play_batches, replay_batches

#: A shard with its counts, and each table's file content if there was no staging folder for it.
ShardFiles = tuple[Shard, dict[str, bytes]]
# Close to EVERY_GAME divided by the golden ratio, which spreads the kept seeds evenly in any range.
_SPREAD = 619


def is_kept(seeds: Array, thousandths: int) -> Array:
    """Which games get rows in `moves`. A larger share includes every game of a smaller one."""
    return seeds % EVERY_GAME * _SPREAD % EVERY_GAME < thousandths


def play_shard(
    rules: Rules,
    strategy: Strategy,
    blank: Shard,
    staging: Path | None,
    extras: Mapping[str, Any] | None = None,
    seconds: float = inf,
) -> ShardFiles:
    """Play a shard's seeds, or as many of them as fit in `seconds`.

    At least one game is played, unless a `TimeLimit` in `extras` stops the solver during the first.
    """
    deadline = time.monotonic() + seconds
    compile_strategy(strategy)  # done first, so that compiling or loading is not timed as play
    games, shard = [], replace(blank, games=0)

    def played() -> Iterator[Batch]:
        nonlocal shard
        started = work_seconds()
        with suppress(TimeUpError):
            for batch in play_batches(rules, strategy, blank.seeds, log=True, **extras or {}):
                shard = _with_batch(shard, batch, work_seconds() - started)
                games.append(game_rows(batch, blank.run))
                yield batch
                if time.monotonic() >= deadline:
                    return
                started = work_seconds()

    files = _Files(blank, staging)
    files.write_moves(played())
    files.write("games", [pa.Table.from_batches(games, SCHEMAS["games"])])
    return files.made(shard)


def _with_batch(shard: Shard, batch: Batch, cpu_seconds: float) -> Shard:
    won = np.flatnonzero(batch.lines.endings == WON)
    return replace(
        shard,
        games=shard.games + len(batch.seeds),
        moves=shard.moves + len(batch.lines.moves),
        wins=shard.wins + len(won),
        home=shard.home + int(batch.lines.facts["home"].sum()),
        won_seeds=[*shard.won_seeds, *(batch.seeds[n] for n in won[:WON_SEEDS])][:WON_SEEDS],
        cpu_seconds=round(shard.cpu_seconds + cpu_seconds, 6),
    )


def rebuild_moves(rules: Rules, shard: Shard, lines: Sequence[bytes], staging: Path) -> ShardFiles:
    """Write the `moves` file that `shard.keeps` asks for, from the games' stored lines."""
    files = _Files(shard, staging)
    files.write_moves(
        replay_batches(rules, shard.seeds, lambda seed: unpack_line(lines[seed - shard.first_seed]))
    )
    return files.made(shard)


def first_change(rules: Rules, strategy: Strategy, lines: Mapping[int, bytes]) -> str | None:
    """Play stored games again, and describe the first one that differs, if any does."""
    for seed, line in lines.items():
        [batch] = play_batches(rules, strategy, range(seed, seed + 1))
        if batch.lines.moves.tolist() != unpack_line(line):
            return f"{strategy} no longer plays seed {seed} of {rules} as it did"
    return None


class _Files:
    """One shard's files. They go to the staging folder, or stay in memory on a remote worker."""

    def __init__(self, shard: Shard, staging: Path | None) -> None:
        self._shard, self._staging = shard, staging
        self._sizes, self._checksums = dict(shard.sizes), dict(shard.checksums)
        self._contents: dict[str, bytes] = {}

    def write(self, table: str, row_groups: Iterable[pa.Table]) -> None:
        if self._staging:
            path = self._staging / self._shard.staged_name(table)
            write_parquet(path, table, row_groups)
            flush_to_disk(path)
            self._sizes[table], self._checksums[table] = path.stat().st_size, checksum(path)
        else:
            write_parquet(sink := pa.BufferOutputStream(), table, row_groups)
            content = self._contents[table] = sink.getvalue().to_pybytes()
            self._sizes[table], self._checksums[table] = len(content), zlib.crc32(content)

    def write_moves(self, batches: Iterable[Batch]) -> None:
        """Write each batch as it arrives, so that the moves are never all in memory at once."""
        groups = _row_groups(batches, self._shard.keeps)
        if self._shard.keeps:
            self.write("moves", groups)
        else:
            for _ in groups:
                pass

    def made(self, shard: Shard) -> ShardFiles:
        kept = int(is_kept(shard.first_seed + np.arange(shard.games), shard.keeps).sum())
        filled = replace(shard, kept_games=kept, sizes=self._sizes, checksums=self._checksums)
        return filled, self._contents


def _row_groups(batches: Iterable[Batch], thousandths: int) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []
    for batch in batches:
        rows, offsets = batch.lines.rows, batch.lines.offsets
        if thousandths < EVERY_GAME:
            games = is_kept(batch.seeds.start + np.arange(len(batch.seeds)), thousandths)
            kept = np.flatnonzero(np.repeat(games, np.diff(offsets)))
            rows = Rows(*(column[kept] for column in rows))
        waiting.append(move_rows(rows))
        if 2 * sum(map(len, waiting)) >= BATCH_MOVES:
            yield pa.Table.from_batches(waiting)
            waiting = []
    if waiting:
        yield pa.Table.from_batches(waiting)
