"""How much the quick search decides at its default budget, on seeds from 0, and at what cost."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from operator import indexOf
from pathlib import Path

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import connect
from sim import Position, Rules, Strategy, play, solve
from sim.solving.limits import DEFAULT_BUDGET, work_seconds
from sim.strategies.playing import compile_strategy

GAMES = ("forty-thieves", "robie", "klondike", "klondike+draw=3")
_QUICK = "solver+deep=false"
_BUDGETS = (10_000, 30_000, 100_000, 300_000, 1_000_000, DEFAULT_BUDGET)


def verdict_figures(rules: str, deals: int, scratch: Path) -> Iterator[Figure]:
    compile_strategy(Rules(), Strategy.parse(_QUICK))
    data = scratch / rules
    run = ["run", f"--strategy={_QUICK}", f"--rules={rules}", f"--deals={deals}", f"--data={data}"]
    cost = cost_of([*THIEVES, *run])
    yield Figure(f"{rules}, cost", cost.cpu_seconds / deals, "CPU s/deal", "start-up included")

    # A verdict comes at the same point within any budget, so one run gives the whole curve.
    decided = "select positions from verdicts where verdict != 'unknown'"
    efforts = [positions for (positions,) in connect(data).sql(decided).fetchall()]
    curve = ", ".join(
        f"{100 * sum(effort < budget for effort in efforts) / deals:.1f} by {budget // 1000}k"
        for budget in _BUDGETS[:-1]
    )
    yield Figure(f"{rules}, decided", 100 * len(efforts) / deals, "%", curve)


def late_figures(games: int) -> Iterator[Figure]:
    """Positions from the games of `tips`, when the stock first falls to so many cards."""
    lines = [play(Position.deal("forty-thieves", n), "tips") for n in range(1000, 1000 + games)]
    for stock in (0, 10):
        late = [
            next(p for p in line.positions() if len(p.to_dict()["stock"]) <= stock)
            for line in lines
        ]
        started = work_seconds()
        verdicts = Counter(solve(position, deep=False).verdict for position in late)
        cost = f"{(work_seconds() - started) / games:.2f} CPU s each"
        decided = 100 * (games - verdicts["unknown"]) / games
        yield Figure(f"positions with {stock} in the stock, decided", decided, "%", cost)


def memory_figures() -> Iterator[Figure]:
    """On a deal that stays unknown, so that the searches grow for the whole budget."""
    verdicts = (solve(Position.deal("forty-thieves", n), deep=False).verdict for n in count())
    seed = indexOf(verdicts, "unknown")
    cost = cost_of([*THIEVES, "solve", str(seed), "--budget=100M"])
    outcome = cost.output.split("\n")[0]
    yield Figure("solver's memory at a budget of 100M", cost.peak_bytes / 1e6, "MB", outcome)
