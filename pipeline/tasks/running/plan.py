"""Finding the games that a store lacks, and cutting them into shards.

A pairing is a rule set and a strategy. A round is the number of deals that a study asks of a
pairing. A run with `onwards` plays further rounds on the seeds that follow. For a pairing that is
played to a precision, the round is all the games that it is expected to need.
"""

import heapq
from collections.abc import Iterator, Sequence
from enum import Enum
from fractions import Fraction
from math import ceil

from pipeline.statistics.sample_sizes import games_needed, next_sample
from pipeline.store.manifest import Snapshot
from pipeline.store.shards import Shard, gaps
from pipeline.study.requests import Request
from sim import Rules, Strategy
from sim.parsing.values import MAX_COUNT, MAX_SEED
from sim.strategies.playing import shard_size


class Rounds(Enum):
    """Which seeds a run plays, for the pairings that have a number of deals."""

    FIRST = "the study's own"
    NEXT = "one more round after those that are stored"
    ENDLESS = "round after round"


def wanted_games(requests: Sequence[Request], rounds: Rounds, snapshot: Snapshot) -> list[Request]:
    """The games that the store should have next. Some may turn out to need more after that."""
    stored = snapshot.by_pairing
    counted = [request for request in requests if not request.until]
    if rounds is not Rounds.FIRST:
        last = rounds_played(counted, snapshot) + 1 if rounds is Rounds.NEXT else None
        counted = extended(counted, last)
    sized = (_sized(r, r.until, stored.get((r.rules, r.strategy), [])) for r in requests if r.until)
    return [*counted, *sized]


def _sized(request: Request, margin: float, shards: Sequence[Shard]) -> Request:
    """Size the sample from the games that follow the first seed without a gap."""
    start = request.seeds.start
    played = range(start, next(gaps(range(start, MAX_SEED + 2), shards)).start)
    counted = [shard for shard in shards if played and shard.overlaps(played)]
    rate = sum(shard.wins for shard in counted) / max(sum(shard.games for shard in counted), 1)
    results = round(rate * len(played)), len(played), margin
    deals = max(next_sample(*results), len(request.seeds))
    seeds = range(start, MAX_SEED + 1)
    return request._replace(seeds=seeds[:deals], round=seeds[: max(games_needed(*results), deals)])


def missing_games(requests: Sequence[Request], snapshot: Snapshot) -> list[Request]:
    stored = snapshot.by_pairing
    return [
        request._replace(seeds=gap, round=request.round or request.seeds)
        for request in requests
        for gap in gaps(request.seeds, stored.get((request.rules, request.strategy), []))
    ]


def before_next_look(missing: Sequence[Request]) -> list[Request]:
    """The missing games to play before planning again.

    A pairing at the end of its first stage needs a new plan. The others stop when they are as far
    along, or they would take the time while it is the least precise.
    """
    stages = [
        Fraction(request.seeds.stop - request.round.start, len(request.round))
        for request in missing
        if request.until and request.round and request.seeds.stop < request.round.stop
    ]
    if not stages:
        return list(missing)
    share, kept = min(stages), []
    for request in missing:
        whole, size = request.round or request.seeds, shard_size(request.rules, request.strategy)
        games = whole.start + share * len(whole) - request.seeds.start
        if games > 0:
            kept.append(request._replace(seeds=request.seeds[: ceil(games / size) * size]))
    return kept


def rounds_played(requests: Sequence[Request], snapshot: Snapshot) -> Fraction:
    """How many rounds every pairing has played, counting only up to its first missing seed."""
    stored = snapshot.by_pairing

    def played(request: Request) -> Fraction:
        onwards = range(request.seeds.start, MAX_SEED + 2)
        gap = next(gaps(onwards, stored.get((request.rules, request.strategy), [])))
        return Fraction(gap.start - onwards.start, len(request.seeds))

    return min(map(played, requests), default=Fraction(0))


def extended(requests: Sequence[Request], rounds: Fraction | None) -> list[Request]:
    """Extend each request to this many rounds. With None, extend it to the most deals allowed."""

    def seeds(first_round: range) -> range:
        deals = MAX_COUNT if rounds is None else int(rounds * len(first_round))
        return range(first_round.start, min(first_round.start + deals, MAX_SEED + 1))

    longest = {}  # a pairing that is asked for twice goes on from its lower seeds
    for request in sorted(requests, key=lambda request: -request.seeds.start):
        longest[request.rules, request.strategy] = request
    firsts = dict.fromkeys(longest[request.rules, request.strategy] for request in requests)
    return [first._replace(seeds=seeds(first.seeds), round=first.seeds) for first in firsts]


def game_shares(requests: Sequence[Request]) -> dict[tuple[Rules, Strategy], float]:
    """For each pairing, roughly what share of all the work one of its games is.

    A slower strategy has smaller shards, so every full shard is taken to be equal work.
    """
    sizes = {(r.rules, r.strategy): shard_size(r.rules, r.strategy) for r in requests}
    shards = sum(len(r.seeds) / sizes[r.rules, r.strategy] for r in requests)
    return {pairing: 1 / (size * shards) for pairing, size in sizes.items()}


def shards_of(requests: Sequence[Request]) -> Iterator[Request]:
    """Cut the requests into shards, lazily.

    The pairing that has played the fewest rounds goes next, so an interrupted run leaves all of
    them about equally far along. Of those that are played to a precision, that is the one whose
    interval is widest for its margin.
    """

    def progress(shard: Request) -> float:
        first_round = shard.round or shard.seeds
        return (shard.seeds.start - first_round.start) / len(first_round)

    return heapq.merge(*map(_cut, requests), key=progress)


def _cut(request: Request) -> Iterator[Request]:
    size = shard_size(request.rules, request.strategy)
    seeds = request.seeds
    for start in range(0, len(seeds), size):
        yield request._replace(seeds=seeds[start : start + size], round=request.round or seeds)
