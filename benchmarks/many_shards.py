"""Commands on a store of very many small shards, such as a year of nights that merged nothing."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import run
from pipeline.store.manifest import Snapshot
from pipeline.store.places import MANIFEST, Folder
from pipeline.store.shard_files import combined
from pipeline.store.shards import Shard, ShardFiles, by_keys
from pipeline.study.loading import load_study

_SHARD_GAMES, _PIECE_GAMES = 20, 300
_PLANNER_SHARDS = 2  # for each rule set, since its games take long to play
_NIGHTS = 365
#: In this order, so that the first run, which merges the shards, comes after the others.
_COMMANDS = (
    ["status"],
    ["report", "--out={scratch}/report.html"],
    ["report", "--format=json"],
    ["analyse", "win-rates"],
    ["analyse", "option-effects"],
    ["analyse", "causes"],
    ["analyse", "claims"],
    ["sql", "select rules, count(*), avg(home) from games group by all"],
    ["sql", "select kind, count(*) from moves group by all"],
    ["replay", "7", "--strategy=tips"],
    ["verify"],
    ["prune", "--dry-run"],
    ["sync", "{scratch}/many", "{scratch}/copy"],
    ["run", "--strategy=greedy", "--deals=1", "--workers=1"],
)


def many_shard_figures(count: int, scratch: Path) -> Iterator[Figure]:
    data = scratch / "many"
    shards = fill_store(data, count)
    for words in _COMMANDS:
        command = [word.format(scratch=scratch) for word in words]
        cost = cost_of([*THIEVES, *command], THIEVES_DATA=str(data))
        name = f"{' '.join(words[:2])[:28]} at {shards:,} shards"
        yield Figure(name, cost.seconds, "s", f"{cost.peak_bytes / 1e6:,.0f} MB")
    yield Figure("shards left after that run", len(Snapshot.take(Folder(data)).shards), "shards")
    shutil.rmtree(data)
    shutil.rmtree(scratch / "copy")


def fill_store(data: Path, count: int) -> int:
    """Make a store of about `count` shards, which were added over a year of runs."""
    whole, pieces, target = (Folder(data.with_name(n)) for n in ("whole", "pieces", data.name))
    _play(whole.root, count)
    source = Snapshot.take(whole)
    runs = [replace(source.runs[0], run=night) for night in range(1, _NIGHTS + 1)]
    shards = []
    for parts in by_keys(source.shards).values():
        identity, games = source.catalog.identity(parts[0].keys), sum(part.games for part in parts)
        # A cut reads all of the shard that it cuts from, so two steps are much quicker than one.
        for seeds in _ranges(range(games), _PIECE_GAMES):
            piece = _save(pieces, _cut(whole, parts, seeds, identity))
            for few in _ranges(seeds, _SHARD_GAMES):
                night = _NIGHTS - (games - few.stop) * _NIGHTS // games
                files = _cut(pieces, [piece], few, identity, {e.run: night for e in source.runs})
                shards.append(_save(target, files))
    target.write(MANIFEST, replace(source, entries=shards, runs=runs).content())
    shutil.rmtree(whole.root)
    shutil.rmtree(pieces.root)
    return len(Snapshot.take(target).shards)


def _play(data: Path, count: int) -> None:
    """Play the nightly study's pairings, except those of `solver` and `expert`."""
    requests = load_study("nightly").requests
    pairings = [r[:2] for r in requests if r.strategy.name not in ("solver", "expert")]
    slow = sum(strategy.name == "planner" for _, strategy in pairings)
    each = max((count - slow * _PLANNER_SHARDS) // (len(pairings) - slow), 0) + 1
    for strategy in dict.fromkeys(strategy for _, strategy in pairings):
        rule_sets = [rules for rules, player in pairings if player == strategy]
        deals = (_PLANNER_SHARDS if strategy.name == "planner" else each) * _SHARD_GAMES
        run(rules=rule_sets, strategies=strategy, deals=deals, data=data, progress=False)
    # A few verdicts under every rule set make the view `verdicts` look through all the games.
    rule_sets = list(dict.fromkeys(rules for rules, _ in pairings))
    solver = "solver+budget=1k"
    run(rules=rule_sets, strategies=solver, deals=_SHARD_GAMES, data=data, progress=False)


def _ranges(seeds: range, size: int) -> Iterator[range]:
    return (seeds[start : start + size] for start in range(0, len(seeds), size))


def _cut(
    folder: Folder,
    parts: Sequence[Shard],
    seeds: range,
    identity: Mapping[str, Any],
    runs: Mapping[int, int] | None = None,
) -> ShardFiles:
    overlapping = [part for part in parts if part.overlaps(seeds)]
    return combined(folder, overlapping, parts[0].blank(seeds), identity, runs)


def _save(folder: Folder, files: ShardFiles) -> Shard:
    shard, contents = files
    for table, content in contents.items():
        (path := folder.root / shard.files[table].name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return shard
