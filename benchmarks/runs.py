"""Whole commands, as a user would start them."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.engine import REPEATS, against
from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import connect
from pipeline._store.parquet import to_parquet
from pipeline._store.schema import SCHEMAS


def help_figures() -> Iterator[Figure]:
    seconds = min(cost_of([*THIEVES, "--help"]).seconds for _ in range(REPEATS))
    yield Figure("thieves --help", seconds, "s")


def starter_figures(scratch: Path) -> Iterator[Figure]:
    data = scratch / "starter"
    cost = cost_of([*THIEVES, "run", f"--data={data}"], THIEVES_CACHE=str(scratch / "cold"))
    games, _ = _totals(data)
    yield Figure("starter study, compiling included", cost.seconds, "s", f"{games:,} games")
    shutil.rmtree(data)


def run_figures(deals: int, scratch: Path, yardstick: float | None) -> Iterator[Figure]:
    """Greedy Forty Thieves with every move logged, start-up and the closing table included."""
    data, run = scratch / "run", [*THIEVES, "run", "--strategy=greedy"]
    cost_of([*run, "--deals=1", f"--data={scratch / 'warm'}"])
    cost = cost_of([*run, f"--deals={deals}", f"--data={data}"])
    _, moves = _totals(data)
    speed, name = moves / cost.cpu_seconds, f"run of {deals:,}"
    disk = sum(path.stat().st_size for path in data.rglob("*"))
    writing = _pyarrow_seconds(data) * moves
    yield Figure(f"{name}, time", cost.seconds, "s", f"{deals / cost.seconds:,.0f} games/s")
    yield Figure(f"{name}, speed", speed / 1e6, "M moves/CPU s", against(yardstick, speed))
    yield Figure(f"{name}, CPU", cost.cpu_seconds, "CPU s", f"PyArrow alone {writing:.1f}")
    yield Figure(f"{name}, disk", disk / moves, "bytes/move", f"{disk / 1e6:,.0f} MB")
    yield Figure(f"{name}, memory", cost.peak_bytes / 1e6, "MB", "all processes")
    shutil.rmtree(data)


def _totals(data: Path) -> tuple[int, int]:
    [(games, moves)] = connect(data).sql("select count(*), sum(moves) from games").fetchall()
    return games, moves


def _pyarrow_seconds(data: Path, shards: int = 50) -> float:
    """CPU seconds a move to write the same rows, from memory to memory, with the same settings."""
    seconds, moves = 0.0, 0
    for table, schema in SCHEMAS.items():
        for path in sorted((data / table).rglob("*.parquet"))[:shards]:
            file = pq.ParquetFile(path)
            groups = [file.read_row_group(n).cast(schema) for n in range(file.num_row_groups)]
            started = time.thread_time()
            to_parquet(table, groups)
            seconds += time.thread_time() - started
            moves += file.metadata.num_rows if table == "moves" else 0
    return seconds / moves
