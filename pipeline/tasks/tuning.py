"""`pipeline.tune`: improving a strategy's weights. It plays games, and stores none."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import numpy as np
import polars as pl
from cmaes import SepCMA

from pipeline.statistics.intervals import paired_columns
from pipeline.store.places import replace_file
from pipeline.tasks.arguments import check_writable
from pipeline.tasks.progress import Reporter
from pipeline.wording import argument
from pipeline.workers.jobs import Pool, in_pieces, load_players, map_jobs
from pipeline.workers.pools import open_pool
from sim import InputError, Rules, Strategy
from sim.compile.record import Array
from sim.families.thieves.evaluation.weight_tables import (
    WeightTable,
    fair_weights,
    game_kind,
    is_fraction_weight,
    weight_limits,
    weight_matters,
)
from sim.parsing.values import (
    FIRST_TUNING_SEED,
    Count,
    match_name,
    one_or_many,
    quoted,
    read_count,
    read_number,
    read_path,
    read_seed,
)
from sim.strategies.playing import play_batches, shard_size
from sim.strategies.registry import BUILT_INS
from sim.strategies.strategy import StrategySpec
from sim.strategies.toml_files import strategy_text

_FRACTION_STEP = 20
_LEAST_STEP = 4
_SEEDS_A_TRIAL = 2**40  # room for the largest count of games
# Wins are noisy, so a budget is better spent on a large population than on many generations.
_GENERATIONS = 40
_SMALLEST_POPULATION, _LARGEST_POPULATION = 24, 200
_FEWEST_DEALS, _USUAL_DEALS = 20, 60  # for each candidate of a generation
_MAX_TRIAL = 10**6


class Optimiser:
    """Proposes tables that differ from `start` in the `free` weights, and learns from them."""

    def __init__(
        self, start: WeightTable, free: Collection[str], population: int, seed: int, step: float
    ) -> None:
        self._start, self._free = start, [name for name in start if name in free]
        self._origin = np.array([start[name] for name in self._free], float)
        scale = np.maximum(abs(self._origin).mean(axis=1) / 3, _LEAST_STEP)
        fractions = [is_fraction_weight(name) for name in self._free]
        self._scale = np.where(fractions, _FRACTION_STEP, scale)[:, None]
        self._search = SepCMA(
            np.zeros(self._origin.size), sigma=step, population_size=population, seed=seed
        )
        self._points: list[np.ndarray] = []
        self._centres = [np.zeros(self._origin.size)]

    def ask(self) -> list[WeightTable]:
        self._points = [self._search.ask() for _ in range(self._search.population_size)]
        return [self._weights_at(point) for point in self._points]

    def tell(self, merits: Sequence[float]) -> None:
        """Take the merit of each table from the last `ask`. Higher is better."""
        self._search.tell([(p, -merit) for p, merit in zip(self._points, merits, strict=True)])
        self._centres.append(self._search.mean.copy())

    @property
    def best(self) -> WeightTable:
        """The mean over the later half of the generations, since noise makes the search drift."""
        return self._weights_at(np.mean(self._centres[len(self._centres) // 2 :], axis=0))

    def _weights_at(self, point: np.ndarray) -> WeightTable:
        values = (self._origin + self._scale * point.reshape(self._origin.shape)).round()
        pairs = zip(self._free, values.astype(int), strict=True)
        return self._start | {
            name: pair.clip(*weight_limits(name)).tolist() for name, pair in pairs
        }


@dataclass(frozen=True)
class Tuning:
    rule_sets: Sequence[Rules]
    strategy: Strategy
    only: Sequence[str]  # the weights to tune; if empty, all that affect play under these rules
    games: int
    step: float
    trial: int  # picks the optimiser's random numbers and the tuning seeds

    def __post_init__(self) -> None:
        if not self.strategy._kind.tunable:
            names = " or ".join(name for name, kind in BUILT_INS.items() if kind.tunable)
            raise InputError(f"{self.strategy} has no weights to tune. Name {names}.")
        for rules in self.rule_sets:
            if reason := rules.family.lacks.get("weights"):
                raise InputError(f"{rules} cannot be tuned for: {reason}.")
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
        trials = ((table, seeds) for table in optimiser.ask())
        shares = _played(pool, tuning.rule_sets, tuning.strategy, trials)
        optimiser.tell(list(map(merit, shares)))
        yield optimiser.best


def merit(shares_home: np.ndarray) -> float:
    """The mean score: half for winning, and half for the share of cards on the foundations.

    The second half tells near misses apart from bad losses.
    """
    return float(((shares_home == 1) + shares_home).mean() / 2)


def compare_with_start(
    pool: Pool, rule_sets: Sequence[Rules], tuned: Strategy, start: Strategy, seeds: range
) -> pl.DataFrame:
    """For each rule set, compare two strategies on the same deals, without storing the games."""
    size = min(shard_size(rules, start) for rules in rule_sets)
    parts = list(in_pieces(seeds, size))
    first, second = (
        np.hstack(_played(pool, rule_sets, strategy, (({}, part) for part in parts))) == 1
        for strategy in (tuned, start)
    )
    counts = {
        "rules": [rules.label for rules in rule_sets],
        "deals": len(seeds),
        "both": (first & second).sum(axis=1),
        "first_only": (first & ~second).sum(axis=1),
        "second_only": (~first & second).sum(axis=1),
    }
    sides = {"first": "tuned", "second": "start"}
    names = {f"{side}_{end}": f"{sides[side]}_{end}" for side in sides for end in ("only", "rate")}
    return pl.DataFrame(counts).with_columns(**paired_columns()).rename(names)


def _played(
    pool: Pool,
    rule_sets: Sequence[Rules],
    strategy: Strategy,
    trials: Iterable[tuple[WeightTable, range]],
) -> list[Array]:
    calls = ((rule_sets, strategy, *trial) for trial in trials)
    results = map_jobs(pool, _shares_home, calls, f"trying {strategy}", in_order=True)
    return [shares for _, shares in results]


def _shares_home(
    rule_sets: Sequence[Rules], strategy: Strategy, weight_table: WeightTable, seeds: range
) -> Array:
    """For each rule set and seed, the share of cards that reach the foundations: 1 for a win."""
    rows = []
    for rules in rule_sets:
        trial = {"weights": weight_table} if weight_table else {}
        batches = play_batches(rules, strategy, seeds, True, **trial)
        rows.append(np.concatenate([b.lines.facts["home"] for b in batches]) / rules.cards)
    return np.array(rows)


@dataclass(frozen=True)
class TuneResult:
    """The strategy file, and for each rule set a `comparison` with the untuned strategy."""

    out: Path
    games: int  # how many were played for tuning
    comparison: pl.DataFrame


def tune(
    rules: Rules | str | Iterable[Rules | str] = "forty-thieves",
    strategy: StrategySpec = "planner",
    *,
    out: str | os.PathLike[str] = "tuned.toml",
    games: Count = "100k",
    deals: Count = "5k",
    first_seed: int | str = 0,
    weights: str | Iterable[str] = (),
    step: float = 0.7,
    trial: int = 0,
    overwrite: bool = False,
    workers: int | None = None,
    progress: bool = True,
) -> TuneResult:
    """Tune a strategy's weights and write them to a strategy file, as `thieves tune` does.

    It plays `games` games to tune, and then tests the result on `deals` other deals, starting at
    `first_seed`. `weights` limits tuning to the named weights, and `step` is the search's initial
    step size. A different `trial` number tunes on different seeds.
    """
    rule_sets = list(dict.fromkeys(map(Rules.parse, one_or_many(rules) or ["forty-thieves"])))
    player, budget = Strategy.parse(strategy), read_count(games, argument("games"))
    if not isinstance(step, Real) or not 0.01 <= step <= 10:
        raise InputError(
            f"{argument('step')} must be a number from 0.01 to 10, not {quoted(step)}."
        )
    trial = read_number(trial, argument("trial"), 0, _MAX_TRIAL)
    tuning = Tuning(rule_sets, player, one_or_many(weights), budget, step, trial)
    seeds, file, reporter = seeds_to_test(first_seed, deals), strategy_file(out), Reporter(progress)
    check_writable(file, overwrite)
    if "network" in player._content:
        check_writable(file.with_suffix(".npz"), overwrite)

    best, played = tuning.start, 0
    heading = f"Tuning {len(tuning.free)} weights over {tuning.generations} generations."
    try:
        with open_pool(workers) as pool:
            load_players(pool, ((rules, player) for rules in rule_sets))
            with reporter.counting(
                heading, tuning.generations * tuning.generation_games
            ) as advance:
                for best in improve(tuning, pool):
                    played += tuning.generation_games
                    _write(file, tuning, best, played)
                    advance(tuning.generation_games)
            reporter.say(
                f"Wrote {file}. Testing it on seeds {seeds[0]} to {seeds[-1]}, which were not "
                "used for tuning."
            )
            return TuneResult(
                file,
                played,
                compare_with_start(pool, rule_sets, Strategy.parse(str(file)), player, seeds),
            )
    except KeyboardInterrupt as interrupt:
        kept = f"{file} holds the best weights so far" if played else "Nothing was written"
        interrupt.add_note(f"Tuning was interrupted. {kept}.")
        raise


def seeds_to_test(first_seed: int | str, deals: Count) -> range:
    seeds = range(first := read_seed(first_seed), first + read_count(deals, argument("deals")))
    if seeds.stop > FIRST_TUNING_SEED:
        raise InputError(
            f"Seeds from {FIRST_TUNING_SEED} up are for tuning. Lower {argument('first_seed')}."
        )
    return seeds


def strategy_file(out: object) -> Path:
    file = read_path(out, "out")
    if file.suffix.lower() != ".toml":
        raise InputError(f"{argument('out')} must name a file that ends in .toml, not {file}.")
    return file


def _write(file: Path, tuning: Tuning, weights: WeightTable, played: int) -> None:
    note = f"From thieves tune, on {played:,} games of {', '.join(map(str, tuning.rule_sets))}."
    write_strategy(file, tuning.strategy, weights, tuning.strategy._content.get("network"), note)


def write_strategy(
    file: Path, strategy: Strategy, weights: WeightTable, network: bytes | None, note: str
) -> None:
    """A network goes in a file of its own, beside the strategy's."""
    settings = dict(strategy.overrides)
    if network:
        replace_file(file.with_suffix(".npz"), network)
        settings["network_file"] = file.with_suffix(".npz").name
    replace_file(file, strategy_text(strategy.name, settings, weights, note).encode())
