"""`pipeline.prune`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from pipeline.errors import StoreError
from pipeline.store.damage import Fault, describe_faults, note_faults
from pipeline.store.manifest import Snapshot
from pipeline.store.places import MANIFEST, Folder, Where
from pipeline.store.shards import Shard, total_bytes
from pipeline.store.writer import Writer, locked, open_writer
from pipeline.study.amounts import read_bytes, read_seconds, read_thousandths
from pipeline.tasks.arguments import existing_store
from pipeline.tasks.progress import Reporter
from pipeline.tasks.recorded_games import replayed_shard
from pipeline.tasks.upkeep.repairing import replace_shards, replaying_calls
from pipeline.tasks.upkeep.shrinking import drop_rows, merge_shards, plan_merges, rows_to_drop
from pipeline.wording import argument
from pipeline.workers.pools import open_pool, read_workers
from sim import InputError, Rules
from sim.parsing.values import read_flag
from sim.strategies.strategy import StrategySpec

_ROOM_FOR_RECORDS = 10**6


@dataclass(frozen=True)
class PruneResult:
    """What a prune did, or would do."""

    games: int  # games whose move rows were dropped, or games in the shards that were rebuilt
    shards_before: int
    shards_after: int
    bytes_before: int
    bytes_after: int  # above `max_size` if the `games` files alone are larger than that
    rewritten: int = 0  # shards of an earlier format that are now in today's


class _Plan(NamedTuple):
    stripped: list[Shard]  # the shards that lose their move rows
    merges: list[list[Shard]]  # groups of shards to write as one, as they are without those rows
    old_imports: list[Shard]  # those of an earlier format, to be rewritten


def prune(
    *,
    older_than: float | str | timedelta | None = None,
    max_size: int | str | None = None,
    dry_run: bool = False,
    wait: float | str | timedelta = "3s",
    rewrite: bool = False,
    rebuild: bool = False,
    rules: Rules | str | None = None,
    strategy: StrategySpec | None = None,
    keep_moves: float | str | None = None,
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
) -> PruneResult:
    """Drop old move rows and merge small shards, as `thieves prune` does. No game is lost.

    `wait` is how long running queries get to finish before their files are deleted. `rewrite` also
    rewrites the files of an earlier format in today's, which more programs can read. With
    `rebuild`, it restores dropped move rows instead. `rules` and `strategy` then choose the games,
    and `keep_moves` is the share of them that get move rows.
    """
    age = None if older_than is None else read_seconds(older_than, argument("older_than"))
    size = None if max_size is None else read_bytes(max_size, argument("max_size"))
    keeps = read_thousandths(True if keep_moves is None else keep_moves, argument("keep_moves"))
    dry_run, rebuild = read_flag(dry_run, "dry_run"), read_flag(rebuild, "rebuild")
    rewrite = read_flag(rewrite, "rewrite")
    if rebuild and (age is not None or size is not None or dry_run or rewrite):
        others = _listed("older_than", "max_size", "rewrite", "dry_run")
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
        planner = partial(_plan, older_than=age, max_bytes=size, rewrite=rewrite)
        if dry_run:
            return _result(before := Snapshot.take(folder), planner(before))
        return _prune(folder, planner, seconds, workers, reporter)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(
            "That was interrupted. The store is not damaged; run it again to continue."
        )
        raise


def _listed(*names: str) -> str:
    return f"{', '.join(map(argument, names[:-1]))} and {argument(names[-1])}"


def _plan(
    before: Snapshot, older_than: float | None, max_bytes: int | None, rewrite: bool
) -> _Plan:
    excess = 0 if max_bytes is None else total_bytes(before.entries) - max_bytes
    stripped = rows_to_drop(before, older_than, excess)
    bare = {shard.name: shard.without_moves() for shard in stripped}
    groups = plan_merges([bare.get(shard.name, shard) for shard in before.identified])
    merges = [group for group in groups if len(group) > 1 or (rewrite and _outdated(group))]
    imports = before.of_kind("games", imported=True)
    return _Plan(stripped, merges, [shard for shard in imports if rewrite and shard.is_outdated])


def _outdated(shards: Iterable[Shard]) -> int:
    return sum(shard.is_outdated for shard in shards)


def _result(before: Snapshot, plan: _Plan) -> PruneResult:
    size, shards = total_bytes(before.entries), len(before.shards)
    return PruneResult(
        games=sum(shard.kept_games for shard in plan.stripped),
        shards_before=shards,
        shards_after=shards
        - sum(len(group) - 1 for group in plan.merges if group[0].kind == "games"),
        bytes_before=size,
        bytes_after=size - sum(shard.files["moves"].size for shard in plan.stripped),
        rewritten=sum(map(_outdated, [*plan.merges, plan.old_imports])),
    )


def _prune(
    folder: Folder,
    planner: Callable[[Snapshot], _Plan],
    wait: float,
    workers: int,
    reporter: Reporter,
) -> PruneResult:
    with locked(folder, "prune"):
        reporter.say(f"Pruning {folder}.")
        if folder.free_bytes() < _ROOM_FOR_RECORDS + 3 * (folder.size(MANIFEST) or 0):
            # There is no room to record the change first. These rows were to go anyway.
            for shard in planner(Snapshot.take(folder)).stripped:
                folder.remove(shard.files["moves"].name)
        writer = Writer(folder)
        plan = planner(before := writer.store)
        drop_rows(writer, plan.stripped, wait)
        merge_shards(writer, plan.merges, wait, reporter)
        _replay(writer, plan.old_imports, workers, reporter, "Rewriting imported games.")
        writer.close()
        after = writer.store
    return replace(
        _result(before, plan),
        shards_after=len(after.shards),
        bytes_after=total_bytes(after.entries),
        rewritten=_outdated(before.entries) - _outdated(after.entries),
    )


def _rebuild(
    folder: Folder,
    rules: Rules | None,
    strategy: StrategySpec | None,
    keeps: int,
    workers: int | None,
    reporter: Reporter,
) -> PruneResult:
    with open_writer(folder, "prune --rebuild") as writer:
        before = writer.store
        label = None if strategy is None else before.catalog.label_of(strategy)
        lacking = [
            replace(shard, keeps=max(keeps, shard.keeps))
            for (played, player), shards in before.by_pairing.items()
            if rules in (None, played) and label in (None, player.label)
            for shard in shards
            if shard.keeps < keeps or not all(map(folder.has, shard.names))
        ]
        _replay(writer, lacking, workers, reporter, f"Rebuilding move rows in {folder}.")
    sizes = total_bytes(before.entries), total_bytes(writer.store.entries)
    games = sum(shard.games for shard in lacking)
    return PruneResult(games, len(before.shards), len(before.shards), *sizes)


def _replay(
    writer: Writer, shards: list[Shard], workers: int | None, reporter: Reporter, heading: str
) -> None:
    if not shards:
        return
    games = sum(shard.games for shard in shards)
    with open_pool(workers) as pool, reporter.counting(heading, games) as advance:
        way = replayed_shard, partial(replaying_calls, writer)
        left = replace_shards(writer, shards, way, pool, (), advance)
    if faults := [Fault(shard.name, "wrong, because a game has an illegal move") for shard in left]:
        note_faults(writer.place, faults)
        raise StoreError(describe_faults(writer.place, faults))
