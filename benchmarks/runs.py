"""Whole commands, as a user would start them."""

import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import pyarrow.parquet as pq

from benchmarks.measure import REPEATS, THIEVES, Cost, Figure, cost_of
from pipeline import connect
from pipeline.store.parquet import SCHEMAS, parquet_file


def help_figures() -> Iterator[Figure]:
    ours, bare = (
        mean(cost_of(command).seconds for _ in range(REPEATS))
        for command in ([*THIEVES, "--help"], [sys.executable, "-c", "import typer"])
    )
    yield Figure("thieves --help", ours, "s", f"Python and Typer alone {bare:.2f}")


def starter_figures(scratch: Path) -> Iterator[Figure]:
    """With no compiled code, as on a new machine, and then again with it."""
    data = scratch / "starter"

    def run() -> tuple[float, float, int]:
        started = time.time()
        cost = cost_of([*THIEVES, "run", f"--data={data}"], THIEVES_CACHE=str(scratch / "cold"))
        first = min(path.stat().st_mtime for path in (data / "games").rglob("*.parquet"))
        games, _ = _totals(data)
        shutil.rmtree(data)
        return first - started, cost.seconds, games

    (cold_wait, cold, games), (wait, warm, _) = run(), run()
    yield Figure("first start, until games are stored", cold_wait, "s", f"second start {wait:.1f}")
    yield Figure(f"starter study of {games:,} games", cold, "s", f"second start {warm:.1f}")


def run_figures(deals: int, repeats: int, scratch: Path) -> Iterator[Figure]:
    """Greedy Forty Thieves with every move logged, start-up and the closing table included."""
    data = scratch / "run"

    def run() -> Cost:
        shutil.rmtree(data, ignore_errors=True)
        return cost_of([*THIEVES, "run", "--strategy=greedy", f"--deals={deals}", f"--data={data}"])

    costs = [run() for _ in range(repeats)]
    seconds, cpu_seconds = mean(c.seconds for c in costs), mean(c.cpu_seconds for c in costs)
    _, moves = _totals(data)
    disk = sum(path.stat().st_size for path in data.rglob("*"))
    name, writing = f"run of {deals:,}", _pyarrow_seconds(data) * moves
    yield Figure(f"{name}, time", seconds, "s", f"{deals / seconds:,.0f} games/s")
    yield Figure(f"{name}, speed", moves / cpu_seconds / 1e6, "M moves/CPU s")
    yield Figure(f"{name}, CPU", cpu_seconds, "CPU s", f"PyArrow alone {writing:.1f}")
    yield Figure(f"{name}, disk", disk / moves, "bytes/move", f"{disk / 1e6:,.0f} MB")
    yield Figure(f"{name}, memory", max(c.peak_bytes for c in costs) / 1e6, "MB", "all processes")
    shutil.rmtree(data)


def growth_figures(small: list[Figure], large: list[Figure]) -> Iterator[Figure]:
    """From the `run_figures` of two sizes."""
    for before, after in zip(small, large, strict=True):
        name = f"growth to a {after.name}"
        yield Figure(name, after.value / before.value, "times", f"of the {before.name}")


def _totals(data: Path) -> tuple[int, int]:
    [(games, moves)] = connect(data).sql("select count(*), sum(moves) from games").fetchall()
    return games, moves


def _pyarrow_seconds(data: Path, shards: int = 50) -> float:
    """CPU seconds a move to write the same rows, from memory to memory, with the same settings."""
    seconds, moves = 0.0, 0
    for table in ("games", "moves"):
        for path in sorted((data / table).rglob("*.parquet"))[:shards]:
            file = pq.ParquetFile(path)
            groups = [
                file.read_row_group(n).cast(SCHEMAS[table]) for n in range(file.num_row_groups)
            ]
            started = time.thread_time()
            parquet_file(table, groups)
            seconds += time.thread_time() - started
            moves += file.metadata.num_rows if table == "moves" else 0
    return seconds / moves
