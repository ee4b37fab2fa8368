"""Playing or solving deals only to count how they end. Nothing here is stored."""

from collections import Counter
from functools import lru_cache
from statistics import median_low
from typing import NamedTuple

import numpy as np

from sim import Position, Rules, Strategy
from sim.solving.limits import DEFAULT_BUDGET, Progress, SearchLimits
from sim.solving.verdicts import decide
from sim.strategies.playing import play_batches

PERFECT = "perfect"
#: The deep solver, giving up on a deal after a few seconds.
BRIEF_SOLVER = SearchLimits(DEFAULT_BUDGET // 4, deep=True, conflicts=25_000)
_FEWEST_WINS = 5  # that have a usual length
_RESULTS = {"winnable": "won", "unwinnable": "lost", "unknown": "unknown"}


class Outcome(NamedTuple):
    result: str  # "won", "lost" or, for the solver, "unknown"
    moves: int | None = None  # of a player's win
    cause: str | None = None  # of a player's loss


class Tally(Counter[Outcome]):
    """How many games had each outcome."""

    def count(self, result: str) -> int:
        return sum(games for outcome, games in self.items() if outcome.result == result)

    def interval(self) -> tuple[float, float]:
        """For the share that is won. It allows for any unknown deal going either way."""
        return share_interval(self.count("won"), self.total() - self.count("lost"), self.total())

    @property
    def win_rate(self) -> float | None:
        return self.count("won") / self.total() if self else None

    @property
    def win_moves(self) -> int | None:
        """The median length of the wins, if there are enough."""
        lengths = Counter({outcome.moves: n for outcome, n in self.items() if outcome.moves})
        return median_low(lengths.elements()) if lengths.total() >= _FEWEST_WINS else None

    @property
    def causes(self) -> Counter[str]:
        return Counter({outcome.cause: n for outcome, n in self.items() if outcome.cause})


@lru_cache(maxsize=1000)
def share_interval(surely: int, possibly: int, games: int) -> tuple[float, float]:
    """Searches ask again and again about tallies that have not changed."""
    import polars as pl  # here, because workers load this module too

    from pipeline.statistics.intervals import range_columns

    if not games:
        return 0, 1
    columns = range_columns(pl.lit(surely), pl.lit(possibly), pl.lit(games))
    return pl.select(low=columns["low"], high=columns["high"]).row(0)


def play_trial(rules: Rules, level: str, seeds: range) -> Tally:
    causes, tally = {cause.code: name for name, cause in rules.family.causes.items()}, Tally()
    for _, lines in play_batches(rules, Strategy.parse(level), seeds, log=True):
        ends = zip(lines.facts, np.diff(lines.offsets).tolist(), strict=True)
        tally.update(
            Outcome("won", moves)
            if facts["home"] == rules.cards
            else Outcome("lost", cause=causes[facts["cause"]])
            for facts, moves in ends
        )
    return tally


def solve_trial(
    rules: Rules, limits: SearchLimits, seeds: range, progress: Progress | None = None
) -> Tally:
    """A strong player tries each deal first, since its win is the quickest proof."""

    def result(seed: int) -> str:
        if play_trial(rules, "strong", range(seed, seed + 1)).count("won"):
            return "won"
        return _RESULTS[decide(Position.deal(rules, seed), limits, progress).verdict]

    return Tally(Outcome(result(seed)) for seed in seeds)
