"""A worker's job. It is pure: seeds in, Parquet bytes out."""

import time
from collections.abc import Iterator

import pyarrow as pa

from pipeline._store.parquet import game_rows, move_rows, to_parquet
from pipeline._store.writer import PlayedShard
from sim import Rules, Strategy
from sim._batch import compile_strategy, log_batch, play_batches


def play_shard(rules: Rules, strategy: Strategy, seeds: range, run: int) -> PlayedShard:
    compile_strategy(strategy)  # or load it, which is no part of what the games cost
    started = time.thread_time()
    batches = list(play_batches(rules, strategy, seeds))
    cpu_seconds = time.thread_time() - started
    games = []

    def logged() -> Iterator[pa.RecordBatch]:
        for batch in batches:
            rows, facts = log_batch(rules, batch)
            games.append(game_rows(batch, facts, run))
            yield move_rows(rows)

    files = {"moves": to_parquet("moves", logged())}
    files["games"] = to_parquet("games", [pa.Table.from_batches(games)])
    moves = sum(len(batch.lines.moves) for batch in batches)
    return PlayedShard(rules, strategy, seeds, moves, cpu_seconds, files)
