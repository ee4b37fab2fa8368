"""`pipeline.prune`."""

from dataclasses import dataclass, replace
from datetime import timedelta

from pipeline._argument_names import argument
from pipeline._store import Folder, Snapshot, Where, open_writer
from pipeline._study import read_bytes, read_seconds, read_thousandths
from pipeline._tasks.arguments import existing_store
from pipeline._tasks.progress import Reporter
from pipeline._tasks.upkeep.pruning import PrunePlan, apply_prune, plan_prune, store_bytes
from pipeline._tasks.upkeep.rebuilding import rebuild_move_rows
from pipeline._workers import open_pool, read_workers
from sim import InputError, Rules
from sim._parsing import read_flag
from sim._strategies import StrategySpec


@dataclass(frozen=True)
class PruneResult:
    """What a prune did, or would do."""

    games: int  # games whose move rows were dropped, or games in the shards that were rebuilt
    shards_before: int
    shards_after: int
    bytes_before: int
    bytes_after: int  # above `max_size` if the `games` files alone are larger than that


def prune(
    *,
    older_than: float | str | timedelta | None = None,
    max_size: int | str | None = None,
    dry_run: bool = False,
    wait: float | str | timedelta = "3s",
    rebuild: bool = False,
    rules: Rules | str | None = None,
    strategy: StrategySpec | None = None,
    keep_moves: float | str | None = None,
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
) -> PruneResult:
    """Drop old move rows and merge small shards, as `thieves prune` does. No game is lost.

    `wait` is how long running queries get to finish before their files are deleted. With `rebuild`,
    it restores dropped move rows instead. `rules` and `strategy` then choose the games, and
    `keep_moves` is the share of them that get move rows.
    """
    age = None if older_than is None else read_seconds(older_than, argument("older_than"))
    size = None if max_size is None else read_bytes(max_size, argument("max_size"))
    keeps = read_thousandths(True if keep_moves is None else keep_moves, argument("keep_moves"))
    dry_run, rebuild = read_flag(dry_run, "dry_run"), read_flag(rebuild, "rebuild")
    if rebuild and (age is not None or size is not None or dry_run):
        others = _listed("older_than", "max_size", "dry_run")
        raise InputError(f"{argument('rebuild')} drops nothing. Leave out {others}.")
    if not rebuild and (rules, strategy, keep_moves) != (None, None, None):
        others = _listed("rules", "strategy", "keep_moves")
        raise InputError(f"{others} go with {argument('rebuild')}. Add it.")
    seconds, folder = read_seconds(wait, argument("wait")), existing_store(data)
    workers, reporter = read_workers(workers), Reporter(progress)
    try:
        if rebuild:
            rule_set = None if rules is None else Rules.parse(rules)
            return _rebuild(folder, rule_set, strategy, keeps, workers, reporter)
        if dry_run:
            return _result(before := Snapshot.take(folder), plan_prune(before, age, size))
        return _prune(folder, age, size, seconds, reporter)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("That was interrupted. The store is whole; run it again to go on.")
        raise


def _listed(*names: str) -> str:
    return "{}, {} and {}".format(*map(argument, names))


def _result(before: Snapshot, plan: PrunePlan) -> PruneResult:
    size, shards = store_bytes(before.shards), len(before.shards)
    return PruneResult(
        games=sum(shard.kept_games for shard in plan.stripped),
        shards_before=shards,
        shards_after=shards - sum(len(group) - 1 for group in plan.merges),
        bytes_before=size,
        bytes_after=size - sum(shard.sizes["moves"] for shard in plan.stripped),
    )


def _prune(
    folder: Folder, age: float | None, size: int | None, wait: float, reporter: Reporter
) -> PruneResult:
    with open_writer(folder, "prune") as writer:
        plan = plan_prune(writer.before, age, size)
        games = sum(shard.games for group in plan.merges for shard in group)
        with reporter.counting(f"Pruning {folder}.", games) as advance:
            apply_prune(writer, plan, wait, advance)
        after = store_bytes(Snapshot.take(folder).shards)
    return replace(_result(writer.before, plan), bytes_after=after)


def _rebuild(
    folder: Folder,
    rules: Rules | None,
    strategy: StrategySpec | None,
    keeps: int,
    workers: int | None,
    reporter: Reporter,
) -> PruneResult:
    with open_writer(folder, "prune --rebuild") as writer, open_pool(workers) as pool:
        before, there = writer.before, set(writer.before.files("moves"))
        label = None if strategy is None else before.catalog.label_of(strategy)
        lacking = [
            replace(shard, keeps=max(keeps, shard.keeps))
            for (played, player), shards in before.by_pairing().items()
            if rules in (None, played) and label in (None, player.label)
            for shard in shards
            if shard.keeps < keeps or (shard.keeps and shard.file(folder, "moves") not in there)
        ]
        games = sum(shard.games for shard in lacking)
        with reporter.counting(f"Rebuilding move rows in {folder}.", games) as advance:
            rebuild_move_rows(writer, lacking, pool, advance)
        sizes = store_bytes(before.shards), store_bytes(Snapshot.take(folder).shards)
    return PruneResult(games, len(before.shards), len(before.shards), *sizes)
