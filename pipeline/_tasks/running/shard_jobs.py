"""Workers' jobs on shards. They are pure: seeds in, Parquet files out."""

import time
from collections.abc import Iterable, Iterator, Mapping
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
    Identity,
    Shard,
    ShardFiles,
    encoded,
    game_rows,
    handed_in,
    keeping_order,
    move_rows,
    unpack_line,
    with_files,
    with_totals,
)
from pipeline._workers import TimeUpError
from sim import Rules, Strategy
from sim._engine import Rows
from sim._solver import work_seconds
from sim._strategies import BATCH_MOVES, Batch, compile_strategy, play_batches


def play_shard(
    rules: Rules,
    strategy: Strategy,
    blank: Shard,
    identity: Identity,
    staging: Path | None,
    extras: Mapping[str, Any] | None = None,
    seconds: float = inf,
) -> ShardFiles:
    """Play a shard's seeds, or as many of them as fit in `seconds`.

    At least one game is played, unless a `TimeLimit` in `extras` stops the solver during the first.
    """
    deadline = time.monotonic() + seconds
    compile_strategy(strategy)  # done first, so that compiling or loading is not timed as play
    games, cpu_seconds = [], 0.0

    def played() -> Iterator[Batch]:
        nonlocal cpu_seconds
        started = work_seconds()
        with suppress(TimeUpError):
            for batch in play_batches(rules, strategy, blank.seeds, log=True, **extras or {}):
                cpu_seconds += work_seconds() - started
                games.append(game_rows(batch, blank.run))
                yield batch
                if time.monotonic() >= deadline:
                    return
                started = work_seconds()

    # Each batch is encoded as it arrives, so that the move rows are never all in memory at once.
    moves = encoded(blank, "moves", _row_groups(played(), blank.keeps), identity)
    rows = pa.Table.from_batches(games, SCHEMAS["games"])
    shard = replace(with_totals(blank, rows), cpu_seconds=round(cpu_seconds, 6))
    contents = {"moves": moves} if blank.keeps else {}
    contents["games"] = encoded(shard, "games", [rows], identity)
    return handed_in(with_files(shard, contents), staging)


def first_change(rules: Rules, strategy: Strategy, lines: Mapping[int, bytes]) -> str | None:
    """Play stored games again, and describe the first one that differs, if any does."""
    for seed, line in lines.items():
        [batch] = play_batches(rules, strategy, range(seed, seed + 1))
        if batch.lines.moves.tolist() != unpack_line(line):
            return f"{strategy} no longer plays seed {seed} of {rules} as it did"
    return None


def _row_groups(batches: Iterable[Batch], thousandths: int) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []
    for batch in (batch for batch in batches if thousandths):
        rows, offsets = batch.lines.rows, batch.lines.offsets
        if thousandths < EVERY_GAME:
            games = keeping_order(batch.seeds.start + np.arange(len(batch.seeds))) < thousandths
            kept = np.flatnonzero(np.repeat(games, np.diff(offsets)))
            rows = Rows(*(column[kept] for column in rows))
        waiting.append(move_rows(rows))
        if 2 * sum(map(len, waiting)) >= BATCH_MOVES:
            yield pa.Table.from_batches(waiting)
            waiting = []
    if waiting:
        yield pa.Table.from_batches(waiting)
