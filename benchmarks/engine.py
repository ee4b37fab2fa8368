"""The engine alone: dealing and playing on one core, with no log."""

import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import TypeVar

from benchmarks.measure import Figure, cost_of
from sim import Rules, Strategy
from sim.strategies.playing import compile_strategy, play_batches

REPEATS = 3
Result = TypeVar("Result")


class Yardstick:
    """A program whose output starts with its moves per CPU second. C source is compiled natively.

    A shared machine's speed drifts, so it is run again beside each thing that is compared with it.
    """

    def __init__(self, program: Path | None, scratch: Path) -> None:
        if program and program.suffix == ".c":
            if not shutil.which("cc"):
                raise SystemExit("The yardstick needs a C compiler, cc. Install one.")
            cost_of(["cc", "-O3", "-march=native", str(program), "-o", str(scratch / "yardstick")])
            program = scratch / "yardstick"
        self._program = program

    def alternate(self, measure: Callable[[], Result], repeats: int) -> tuple[list[Result], float]:
        """Repeated results, and the yardstick's mean speed around them; 0 if there is none."""
        speeds, results = [self._speed()], []
        for _ in range(repeats):
            results.append(measure())
            speeds.append(self._speed())
        return results, mean(speeds)

    def _speed(self) -> float:
        program = self._program
        return float(cost_of([str(program.absolute())]).output.split()[0]) if program else 0


def speed_figure(name: str, speed: float, baseline: float = 0) -> Figure:
    ratio = f"{speed / baseline:.3f} of the yardstick's {baseline / 1e6:.1f}" if baseline else ""
    return Figure(name, speed / 1e6, "M moves/CPU s", ratio)


def engine_figures(deals: int, repeats: int, yardstick: Yardstick) -> Iterator[Figure]:
    speeds, baseline = yardstick.alternate(lambda: _speed("greedy", deals), repeats)
    yield speed_figure("engine, greedy", mean(speeds), baseline)
    for name in ("random", "tap", "tips"):
        yield speed_figure(f"engine, {name}", _speed(name, deals), baseline)


def _speed(name: str, deals: int) -> float:
    strategy = Strategy.parse(name)
    compile_strategy(Rules(), strategy)
    started = time.thread_time()
    moves = sum(len(batch.lines.moves) for batch in play_batches(Rules(), strategy, range(deals)))
    return moves / (time.thread_time() - started)
