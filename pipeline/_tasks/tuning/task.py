"""`pipeline.tune`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import polars as pl

from pipeline._argument_names import argument
from pipeline._store import replace_file
from pipeline._tasks.arguments import check_writable
from pipeline._tasks.progress import Reporter
from pipeline._tasks.tuning.generations import (
    FIRST_TUNING_SEED,
    Tuning,
    compare_with_start,
    improve,
)
from pipeline._workers import compile_jobs, open_pool
from sim import InputError, Rules, Strategy
from sim._evaluation import WeightTable
from sim._parsing import Count, one_or_many, quoted, read_count, read_number, read_path, read_seed
from sim._strategies import StrategySpec, strategy_text

_MAX_TRIAL = 10**6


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
        raise InputError(f"step must be a number from 0.01 to 10, not {quoted(step)}.")
    trial = read_number(trial, "trial", 0, _MAX_TRIAL)
    tuning = Tuning(rule_sets, player, one_or_many(weights), budget, step, trial)
    seeds = range(first := read_seed(first_seed), first + read_count(deals, argument("deals")))
    if seeds.stop > FIRST_TUNING_SEED:
        raise InputError(
            f"Seeds from {FIRST_TUNING_SEED} up are for tuning. Lower {argument('first_seed')}."
        )
    file, reporter = read_path(out, "out"), Reporter(progress)
    if file.suffix.lower() != ".toml":
        raise InputError(f"{argument('out')} must name a file that ends in .toml, not {file}.")
    check_writable(file, overwrite)

    best, played = tuning.start, 0
    heading = f"Tuning {len(tuning.free)} weights over {tuning.generations} generations."
    try:
        with open_pool(workers) as pool:
            list(pool.results(compile_jobs([player])))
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
            return TuneResult(file, played, compare_with_start(tuning, best, seeds, pool))
    except KeyboardInterrupt as interrupt:
        kept = f"{file} holds the best weights so far" if played else "Nothing was written"
        interrupt.add_note(f"Tuning was interrupted. {kept}.")
        raise


def _write(file: Path, tuning: Tuning, weights: WeightTable, played: int) -> None:
    note = f"From thieves tune, on {played:,} games of {', '.join(map(str, tuning.rule_sets))}."
    text = strategy_text(tuning.strategy.name, dict(tuning.strategy.overrides), weights, note)
    replace_file(file, text.encode())
