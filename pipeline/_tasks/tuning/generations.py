"""Tuning weights over several generations, and testing the result on seeds not used for tuning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pipeline._argument_names import argument
from pipeline._statistics import paired_columns
from pipeline._tasks.tuning.optimiser import Optimiser
from pipeline._workers import Job, Pool
from sim import InputError, Rules, Strategy
from sim._evaluation import WeightTable, fair_weights, game_kind, weight_matters
from sim._parsing import match_name
from sim._strategies import BUILT_INS, shard_size

#: Tuning plays seeds from here up. The final comparison plays lower ones.
FIRST_TUNING_SEED = 2**62
_SEEDS_A_TRIAL = 2**40  # room for the largest count of games
# Wins are noisy, so a budget is better spent on a large population than on many generations.
_GENERATIONS = 40
_SMALLEST_POPULATION, _LARGEST_POPULATION = 24, 200
_FEWEST_DEALS, _USUAL_DEALS = 20, 60  # for each candidate of a generation


@dataclass(frozen=True)
class Tuning:
    rule_sets: Sequence[Rules]
    strategy: Strategy
    only: Sequence[str]  # the weights to tune; if empty, all that affect play under these rules
    games: int
    step: float = 1
    trial: int = 0  # picks the optimiser's random numbers and the tuning seeds

    def __post_init__(self) -> None:
        if not self.strategy._kind.tunable:
            names = " or ".join(name for name, kind in BUILT_INS.items() if kind.tunable)
            raise InputError(f"{self.strategy} has no weights to tune. Name {names}.")
        if self.games < (least := self.generation_games):
            raise InputError(
                f"One generation takes {least:,} games. Raise {argument('games')} to that."
            )
        if idle := [name for name in self.free if name not in self._mattering]:
            raise InputError(f"The weight {idle[0]} changes no game under these rules. Drop it.")

    @property
    def start(self) -> WeightTable:
        return fair_weights(game_kind(self.rule_sets[0])) | self.own_weights

    @property
    def own_weights(self) -> WeightTable:
        """The weights in the strategy's file. The rest are the defaults for the kind of game."""
        return self.strategy._content.get("weights", {})

    @property
    def free(self) -> list[str]:
        return [match_name(name, self.start, "weight") for name in self.only] or self._mattering

    @property
    def population(self) -> int:
        weight_tables = self.games // (_GENERATIONS * _USUAL_DEALS)
        return min(max(weight_tables, _SMALLEST_POPULATION), _LARGEST_POPULATION)

    @property
    def deals(self) -> int:
        """How many deals of each rule set each candidate plays in a generation."""
        deals = max(self.games // (_GENERATIONS * self.population), _FEWEST_DEALS)
        return max(deals // len(self.rule_sets), 1)

    @property
    def generation_games(self) -> int:
        return self.deals * self.population * len(self.rule_sets)

    @property
    def generations(self) -> int:
        return self.games // self.generation_games

    @property
    def _mattering(self) -> list[str]:
        return [name for name in self.start if any(weight_matters(name, r) for r in self.rule_sets)]


def improve(tuning: Tuning, pool: Pool) -> Iterator[WeightTable]:
    """Yield the best weights after each generation. Its candidates all play the same deals."""
    optimiser = Optimiser(tuning.start, tuning.free, tuning.population, tuning.trial, tuning.step)
    first = FIRST_TUNING_SEED + tuning.trial * _SEEDS_A_TRIAL
    for generation in range(tuning.generations):
        seeds = range(first + generation * tuning.deals, first + (generation + 1) * tuning.deals)
        jobs = (
            _job(n, tuning, weight_table, seeds) for n, weight_table in enumerate(optimiser.ask())
        )
        shares = dict(pool.results(jobs))
        optimiser.tell([merit(shares[n]) for n in range(tuning.population)])
        yield optimiser.best


def merit(shares_home: np.ndarray) -> float:
    """The mean score: half for winning, and half for the share of cards on the foundations.

    The second half tells near misses apart from bad losses.
    """
    return float(((shares_home == 1) + shares_home).mean() / 2)


def compare_with_start(
    tuning: Tuning, tuned: WeightTable, seeds: range, pool: Pool
) -> pl.DataFrame:
    """For each rule set, compare the tuned weights with the starting ones on the same deals."""
    size = min(shard_size(rules, tuning.strategy) for rules in tuning.rule_sets)
    starts = range(0, len(seeds), size)
    jobs = (
        _job((side, start), tuning, weight_table, seeds[start : start + size])
        for start in starts
        for side, weight_table in enumerate((tuned, tuning.own_weights))
    )
    shares = dict(pool.results(jobs))
    first, second = (np.hstack([shares[side, n] for n in starts]) == 1 for side in (0, 1))
    counts = {
        "rules": [rules.label for rules in tuning.rule_sets],
        "deals": len(seeds),
        "both": (first & second).sum(axis=1),
        "first_only": (first & ~second).sum(axis=1),
        "second_only": (~first & second).sum(axis=1),
    }
    sides = {"first": "tuned", "second": "start"}
    names = {f"{side}_{end}": f"{sides[side]}_{end}" for side in sides for end in ("only", "rate")}
    return pl.DataFrame(counts).with_columns(**paired_columns()).rename(names)


def _job(tag: object, tuning: Tuning, weight_table: WeightTable, seeds: range) -> Job:
    return Job(
        f"tuning {tuning.strategy}",
        "pipeline._tasks.tuning.job:shares_home",
        (tag, tuning.rule_sets, tuning.strategy, weight_table, seeds),
    )
