"""Which games a store lacks, cut into shards."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pipeline._store.manifest import Shard
from pipeline._store.snapshot import Snapshot
from pipeline._study.study import Request
from sim import Rules, Strategy


def missing_games(requests: Sequence[Request], snapshot: Snapshot) -> list[Request]:
    stored = snapshot.by_pairing()
    missing = []
    for request in requests:
        shards = stored.get((request.rules, request.strategy), [])
        start, stop = request.seeds.start, request.seeds.stop
        for shard in sorted(shards, key=lambda shard: shard.first_seed):
            missing.append(request._replace(seeds=range(start, min(shard.first_seed, stop))))
            start = max(start, shard.seeds.stop)
        missing.append(request._replace(seeds=range(start, stop)))
    return [request for request in missing if request.seeds]


def shards_of(requests: Sequence[Request]) -> Iterator[Request]:
    """Lazily, low seeds first, so that a run cut short leaves its pairings comparable."""
    return heapq.merge(*map(_cut, requests), key=lambda shard: shard.seeds.start)


def shard_size(rules: Rules, strategy: Strategy) -> int:
    """Seconds of work at most. A shard is held in memory whole, and redeals lengthen games."""
    size = strategy._kind.shard_games // (2 if rules.redeals else 1)
    for name, value in strategy.overrides:
        default = strategy._kind.parameters[name].default
        if not isinstance(default, bool) and value > default:
            size = size * default // value
    return max(size, 1)


def _cut(request: Request) -> Iterator[Request]:
    size = shard_size(request.rules, request.strategy)
    for start in range(0, len(request.seeds), size):
        yield request._replace(seeds=request.seeds[start : start + size])


def solved_files(snapshot: Snapshot) -> Callable[[Request], list[Path]]:
    """For a shard of the solver, the sound `games` files of its deals at other budgets."""
    stored: dict[tuple[Rules, int], list[Shard]] = {}
    for (rules, strategy), shards in snapshot.by_pairing().items():
        if strategy.name == "solver":
            stored.setdefault((rules, strategy.version), []).extend(shards)

    def files(request: Request) -> list[Path]:
        rules, strategy, seeds = request
        shards = stored.get((rules, strategy.version), []) if strategy.name == "solver" else []
        near = (shard for shard in shards if shard.overlaps(seeds))
        return [
            s.path(snapshot.folder, "games") for s in near if s.is_sound(snapshot.folder, "games")
        ]

    return files
