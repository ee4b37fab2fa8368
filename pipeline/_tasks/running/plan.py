"""Which games a store lacks, cut into shards."""

import heapq
from collections.abc import Iterator, Sequence
from fractions import Fraction

from pipeline._store import Snapshot, gaps
from pipeline._study import Request
from sim import Rules, Strategy
from sim._parsing import MAX_COUNT, MAX_SEED


def missing_games(requests: Sequence[Request], snapshot: Snapshot) -> list[Request]:
    stored = snapshot.by_pairing()
    return [
        request._replace(seeds=gap, round=request.round or request.seeds)
        for request in requests
        for gap in gaps(request.seeds, stored.get((request.rules, request.strategy), []))
    ]


def rounds_played(requests: Sequence[Request], snapshot: Snapshot) -> Fraction:
    """How many times over every pairing has played its number of deals, with no gap."""
    stored = snapshot.by_pairing()

    def played(request: Request) -> Fraction:
        onwards = range(request.seeds.start, MAX_SEED + 2)
        gap = next(gaps(onwards, stored.get((request.rules, request.strategy), [])))
        return Fraction(gap.start - onwards.start, len(request.seeds))

    return min(map(played, requests), default=Fraction(0))


def extended(requests: Sequence[Request], rounds: Fraction | None) -> list[Request]:
    """The requests over so many rounds of their deals; or with None, as far as any count may go."""

    def seeds(first_round: range) -> range:
        deals = MAX_COUNT if rounds is None else int(rounds * len(first_round))
        return range(first_round.start, min(first_round.start + deals, MAX_SEED + 1))

    longest = {}  # a pairing that is asked for twice goes on from its lower seeds
    for request in sorted(requests, key=lambda request: -request.seeds.start):
        longest[request.rules, request.strategy] = request
    firsts = dict.fromkeys(longest[request.rules, request.strategy] for request in requests)
    return [first._replace(seeds=seeds(first.seeds), round=first.seeds) for first in firsts]


def shards_of(requests: Sequence[Request]) -> Iterator[Request]:
    """Lazily, the pairing with fewest games first, so that a run cut short leaves them level."""

    def progress(shard: Request) -> float:
        first_round = shard.round or shard.seeds
        return (shard.seeds.start - first_round.start) / len(first_round)

    return heapq.merge(*map(_cut, requests), key=progress)


def shard_size(rules: Rules, strategy: Strategy) -> int:
    """Seconds of work at most. A shard is held in memory whole, and redeals lengthen games."""
    size = strategy._kind.shard_games // (2 if rules.redeals else 1)
    for name, parameter in strategy._kind.parameters.items():
        default, value = parameter.default, strategy.parameters[name]
        if not isinstance(default, bool) and value > default:
            size = size * default // value
    return max(size // (2 if strategy._is_deep else 1), 1)


def _cut(request: Request) -> Iterator[Request]:
    size = shard_size(request.rules, request.strategy)
    seeds = request.seeds
    for start in range(0, len(seeds), size):
        yield request._replace(seeds=seeds[start : start + size], round=request.round or seeds)
