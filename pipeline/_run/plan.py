"""Which games a store lacks, cut into shards."""

import heapq
from collections.abc import Iterator, Sequence

from pipeline._store.snapshot import Snapshot
from pipeline._study.study import Request
from sim._strategy import BUILT_INS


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


def _cut(request: Request) -> Iterator[Request]:
    # A shard is held in memory whole, and games with redeals can be far longer.
    size = BUILT_INS[request.strategy.name].shard_games // (2 if request.rules.redeals else 1)
    for start in range(0, len(request.seeds), size):
        yield request._replace(seeds=request.seeds[start : start + size])
