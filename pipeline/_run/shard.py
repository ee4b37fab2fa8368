"""A worker's job. It is pure: seeds in, Parquet files out."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from pipeline._store.folder import TABLES, checksum, flush_to_disk
from pipeline._store.manifest import Shard
from pipeline._store.parquet import game_rows, move_rows, write_parquet
from sim import Rules, Strategy
from sim._batch import compile_strategy, play_batches


def play_shard(
    rules: Rules, strategy: Strategy, blank: Shard, staging: Path, solved: Sequence[Path] = ()
) -> Shard:
    """Write the files of a shard's seeds to `staging`, and fill in its counts.

    `solved` names `games` files of the solver at other budgets, whose decided games are reused.
    """
    compile_strategy(strategy)  # or load it, which is no part of what the games cost
    games, cpu_seconds, moves, extras = [], 0.0, 0, {}
    if solved:
        from pipeline._store.solved import decided_games  # only the solver's workers need it

        extras["known"] = decided_games(solved, blank.seeds, strategy.parameters["budget"])

    def played() -> Iterator[pa.RecordBatch]:
        """The moves, a batch at a time, so that they are written without all being held."""
        nonlocal cpu_seconds, moves
        started = time.thread_time()
        for batch in play_batches(rules, strategy, blank.seeds, log=True, **extras):
            cpu_seconds += time.thread_time() - started
            moves += len(batch.lines.moves)
            games.append(game_rows(batch, blank.run))
            yield move_rows(batch.lines.rows)
            started = time.thread_time()

    paths = {table: staging / blank.staged_name(table) for table in TABLES}
    write_parquet(paths["moves"], "moves", played())
    write_parquet(paths["games"], "games", [pa.Table.from_batches(games)])
    for path in paths.values():
        flush_to_disk(path)
    return replace(
        blank,
        moves=moves,
        cpu_seconds=round(cpu_seconds, 6),
        sizes={table: path.stat().st_size for table, path in paths.items()},
        checksums={table: checksum(path) for table, path in paths.items()},
    )
