"""The engine alone: dealing and playing on one core, with no log."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, cost_of
from sim import Rules, Strategy
from sim._batch import compile_strategy, play_batches

REPEATS = 3


def yardstick_speed(program: Path, scratch: Path) -> float:
    """The moves per CPU second that a program prints first. C source is compiled natively."""
    if program.suffix == ".c":
        if not shutil.which("cc"):
            raise SystemExit("The yardstick needs a C compiler, cc. Install one, or leave it out.")
        cost_of(["cc", "-O3", "-march=native", str(program), "-o", str(scratch / "yardstick")])
        program = scratch / "yardstick"
    return max(float(cost_of([str(program.absolute())]).output.split()[0]) for _ in range(REPEATS))


def against(yardstick: float | None, speed: float) -> str:
    return f"{speed / yardstick:.2f} of the yardstick" if yardstick else ""


def engine_figures(deals: int, yardstick: float | None) -> Iterator[Figure]:
    for name in ("greedy", "random", "tap", "tips"):
        speed = max(_speed(Strategy.parse(name), deals) for _ in range(REPEATS))
        beside = against(yardstick, speed) if name == "greedy" else ""
        yield Figure(f"engine, {name}", speed / 1e6, "M moves/CPU s", beside)


def _speed(strategy: Strategy, deals: int) -> float:
    compile_strategy(strategy)
    started = time.thread_time()
    moves = sum(len(batch.lines.moves) for batch in play_batches(Rules(), strategy, range(deals)))
    return moves / (time.thread_time() - started)
