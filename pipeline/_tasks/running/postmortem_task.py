"""`pipeline.postmortem`."""

from dataclasses import dataclass

import polars as pl

from pipeline._analyses import Pairing, fatal_moves, loss_timing, postmortem_outcomes, run_query
from pipeline._argument_names import argument
from pipeline._plurals import counted
from pipeline._store import Folder, Snapshot, Where, find_label, viewing, without_version
from pipeline._study import MAX_POSTMORTEMS, PostmortemRequest, Study
from pipeline._tasks.arguments import read_effort
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.playing import play_missing
from sim import InputError, Rules, Strategy
from sim._parsing import Count, read_count
from sim._solver import POSTMORTEM_BUDGET
from sim._strategies import StrategySpec


@dataclass(frozen=True)
class PostmortemResult:
    """How many games were examined, and the analyses of all this pairing's stored post-mortems."""

    rules: str
    strategy: str
    examined: int  # by this call
    unfinished: int  # post-mortems that a deep search might finish
    postmortem_outcomes: pl.DataFrame
    fatal_moves: pl.DataFrame
    loss_timing: pl.DataFrame


def postmortem(
    rules: Rules | str = "forty-thieves",
    strategy: StrategySpec = "planner",
    *,
    games: Count = 50,
    budget: Count = POSTMORTEM_BUDGET,
    deep: bool = False,
    conflicts: Count | None = None,
    data: Where = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> PostmortemResult:
    """Find and store the point at which each game was lost, as `thieves postmortem` does.

    It takes the strategy's first `games` lost games in order of seed, and skips any that have
    already been examined at least as thoroughly.
    """
    count, effort = (
        read_count(games, argument("games"), MAX_POSTMORTEMS),
        read_effort(budget, deep, conflicts),
    )
    rule_set, folder, reporter = Rules.parse(rules), Folder(data), Reporter(progress)
    player = _player_with_losses(folder, rule_set, strategy, count, reporter)
    study = Study(None, [], [PostmortemRequest(rule_set, player, count, effort)])
    done, _ = play_missing(study, folder, reporter, workers, scheduler)
    pairing = Pairing(rule_set.label, player.label)
    with viewing(folder) as connection:
        unfinished = run_query(connection, "unfinished_postmortems", **pairing._asdict()).item()
        frames = [
            analysis(connection, *pairing)
            for analysis in (postmortem_outcomes, fatal_moves, loss_timing)
        ]
    return PostmortemResult(*pairing, done.postmortems, unfinished, *frames)


def _player_with_losses(
    folder: Folder, rules: Rules, strategy: StrategySpec, games: int, reporter: Reporter
) -> Strategy:
    snapshot = Snapshot.take(folder)
    stored = {known.label: known for known in snapshot.catalog.strategies}
    label = find_label(stored, strategy)
    shards = snapshot.by_pairing().get((rules, stored[label]), []) if label in stored else []
    played = sum(shard.games for shard in shards)
    losses = played - sum(shard.wins for shard in shards)
    pairing = "--rules", rules.label, "--strategy", without_version(label)
    more = folder.command("run", *pairing, "--deals", str(played + 10 * games))
    if not losses:
        raise InputError(f"{folder} has no game lost by {label} under {rules}. Play some: {more}")
    if losses < games:
        reporter.say(f"The store has only {counted(losses, 'lost game')}. For more: {more}")
    return stored[label]
