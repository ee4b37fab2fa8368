"""Commands on a store of very many small shards, such as a year of nights that merged nothing."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import run
from pipeline._store.folder import Folder
from pipeline._store.index import index_content
from pipeline._store.place import CATALOG, INDEX, MARKER
from pipeline._store.shard_files import combined
from pipeline._store.shards import by_keys
from pipeline._store.snapshot import Snapshot
from pipeline._study.loading import load_study

_SHARD_GAMES = 20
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
    """Play the nightly study's pairings of quick strategies, and cut their games into shards."""
    requests = load_study("nightly").requests
    pairings = [r[:2] for r in requests if r.strategy.name not in ("solver", "expert")]
    each = count // len(pairings) + 1
    whole = data.with_name("whole")
    for strategy in dict.fromkeys(strategy for _, strategy in pairings):
        rule_sets = [rules for rules, player in pairings if player == strategy]
        run(
            rules=rule_sets,
            strategies=strategy,
            deals=each * _SHARD_GAMES,
            data=whole,
            progress=False,
        )
    # A few verdicts under every rule set make the view `verdicts` look through all the games.
    rule_sets = list(dict.fromkeys(rules for rules, _ in pairings))
    solver = "solver+budget=1k"
    run(rules=rule_sets, strategies=solver, deals=_SHARD_GAMES, data=whole, progress=False)
    source, target = Snapshot.take(Folder(whole)), Folder(data)
    for night in range(1, _NIGHTS + 1):
        replace(source.runs[0], run=night).write(target)
    shards = []
    for parts in by_keys(source.shards).values():
        for number in range(sum(part.games for part in parts) // _SHARD_GAMES):
            blank = parts[0].blank(range(number * _SHARD_GAMES, (number + 1) * _SHARD_GAMES))
            night = _NIGHTS - (each - 1 - number) * _NIGHTS // each
            runs = {earlier.run: night for earlier in source.runs}
            overlapping = [part for part in parts if part.overlaps(blank.seeds)]
            identity = source.catalog.identity(blank.keys)
            shard, contents = combined(source.folder, overlapping, blank, identity, runs)
            for table, content in contents.items():
                shard.path(target, table).parent.mkdir(parents=True, exist_ok=True)
                shard.path(target, table).write_bytes(content)
            shards.append(shard)
    target.write(INDEX, index_content(shards))
    for name in (CATALOG, MARKER):
        shutil.copy(whole / name, data / name)
    shutil.rmtree(whole)
    return len(Snapshot.take(target).shards)
