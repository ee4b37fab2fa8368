"""Training `planner`'s network further for one rule set."""

import os

from pipeline.tasks.arguments import check_writable
from pipeline.tasks.progress import Reporter
from pipeline.tasks.tuning import (
    TuneResult,
    compare_with_start,
    seeds_to_test,
    strategy_file,
    write_strategy,
)
from pipeline.wording import argument
from pipeline.workers.pools import open_pool, read_workers
from sim import Rules, Strategy
from sim.parsing.values import Count, read_count

_ROUND_GAMES, _MOST_GAMES = 250, 100_000_000
_EFFORT, _RATES, _TD_LAMBDAS = 10, (0.0005, 0), (0.9, 0.5)


def train(
    rules: Rules | str = "forty-thieves",
    *,
    out: str | os.PathLike[str] = "trained.toml",
    games: Count = "50k",
    deals: Count = "2k",
    first_seed: int | str = 0,
    overwrite: bool = False,
    workers: int | None = None,
    progress: bool = True,
) -> TuneResult:
    """Make a player for a rule set and write it to a strategy file, as `thieves train` does.

    It learns from `games` games, and is then compared with `planner` on `deals` other deals,
    starting at `first_seed`. If it is stopped, the same call goes on from where it had got to.
    """
    from sim.search.network import read_network  # here, since these load Numba
    from sim.training.trainer import Recipe, Stage, Trainer

    rule_set, budget = Rules.parse(rules), read_count(games, argument("games"), _MOST_GAMES)
    seeds, file, reporter = seeds_to_test(first_seed, deals), strategy_file(out), Reporter(progress)
    threads, planner = read_workers(workers), Strategy.parse("planner")
    for written in (file, file.with_suffix(".npz")):
        check_writable(written, overwrite)
    recipe = Recipe(
        {rule_set.label: min(budget, _ROUND_GAMES)},
        0,
        [Stage(budget, _EFFORT, _RATES, _TD_LAMBDAS)],
    )
    saved, size = file.with_suffix(".training"), recipe.round_games
    trainer = Trainer(recipe, read_network(recipe.network.file), saved)
    played, done = len(recipe.rounds()) * size, trainer.rounds_done * size
    heading = (
        f"Training on {played:,} games of {rule_set}{f', of which {done:,} are done' * bool(done)}."
    )
    try:
        with reporter.counting(heading, played - done) as advance:
            for _ in trainer.train(threads) if done < played else ():
                advance(size)
    except KeyboardInterrupt as interrupt:
        trainer.save()
        interrupt.add_note(f"Training was interrupted. The same command goes on from {saved}.")
        raise
    note = f"From thieves train, on {played:,} games of {rule_set}."
    write_strategy(file, planner, {}, trainer.network_file, note)
    saved.unlink(missing_ok=True)
    reporter.say(
        f"Wrote {file}. Testing it on seeds {seeds[0]} to {seeds[-1]}, which it has not seen."
    )
    with open_pool(workers) as pool:
        comparison = compare_with_start(pool, [rule_set], Strategy.parse(str(file)), planner, seeds)
    return TuneResult(file, played, comparison)
