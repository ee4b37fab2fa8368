"""Estimating a run's time and disk space from a short sample of its games. Nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf
from statistics import mean
from typing import Any, NamedTuple

from pipeline import clock
from pipeline.statistics.sample_sizes import games_needed
from pipeline.store.manifest import Snapshot
from pipeline.store.shards import EVERY_GAME, Shard, total_bytes
from pipeline.study.requests import Request, Study
from pipeline.tasks.running.playing import play_shard
from pipeline.tasks.upkeep.shrinking import WORTH_MERGING
from pipeline.workers.jobs import Pool, load_players, map_jobs
from sim import Rules, Strategy
from sim.strategies.playing import compile_strategy, shard_size

_RULE_SETS_SAMPLED = 6  # for each strategy
_SAMPLE_SECONDS = 0.25
_SAMPLE_LIMIT_SECONDS = 60
_SAMPLE_SHARE, _LEAST_SAMPLE_SECONDS = 0.1, 10  # how much of a timed run sampling may take
_FILE_BYTES = {"games": 9000, "moves": 2000}  # the fixed overhead of each file


class Cost(NamedTuple):
    """The time and disk space that one game takes."""

    seconds: float
    bytes: float
    games_bytes: float  # without its move rows
    deals: float = inf  # about how many a pairing needs, if it is played to a precision


@dataclass(frozen=True)
class Estimate:
    """A run's expected games, time and disk space, without post-mortems, and the space free."""

    games: int
    seconds: float
    bytes: int
    workers: int
    free_bytes: int
    fits: bool


def certainly_fits(study: Study, missing: Sequence[Request], before: Snapshot) -> bool:
    """Whether the disk has room even if every game is very long. This needs no sample."""
    most = sum(
        len(r.seeds) * r.rules.cards * (3 if r.rules.long_games else 1) * 25 for r in missing
    )
    return min(most, study.max_bytes - total_bytes(before.entries)) < before.place.free_bytes()


def estimate(study: Study, missing: Sequence[Request], before: Snapshot, pool: Pool) -> Estimate:
    """Estimate a run that advances all its pairings evenly, up to its limits of time and size."""
    costs = _sampled_costs(missing, pool, max(study.seconds * _SAMPLE_SHARE, _LEAST_SAMPLE_SECONDS))
    free, room = (
        int(before.place.free_bytes()),
        max(study.max_bytes - total_bytes(before.entries), 0),
    )
    droppable = sum(s.files["moves"].size for s in before.shards if "moves" in s.files)
    room_for_games = study.max_bytes - total_bytes(before.entries) + droppable

    def through(rounds: float) -> Estimate | None:
        """None if that is beyond the limits."""
        games, work, size, games_size = 0, 0.0, 0.0, 0.0
        for request, cost in zip(missing, costs, strict=True):
            first = request.round or request.seeds
            reached = first.start - request.seeds.start + int(min(rounds * len(first), cost.deals))
            count = min(max(reached, 0), len(request.seeds))
            files = ceil(count / shard_size(request.rules, request.strategy))
            files = min(files, WORTH_MERGING + count // 10_000)  # a run merges the small ones
            overhead = _FILE_BYTES["games"] + _FILE_BYTES["moves"] * bool(request.keeps)
            games, work = games + count, work + count * cost.seconds
            size += count * cost.bytes + files * overhead
            games_size += count * cost.games_bytes
        if games and (work / pool.size > study.seconds or games_size > room_for_games):
            return None
        size = min(size, room)
        return Estimate(games, work / pool.size, int(size), pool.size, free, size < free)

    low, high = 0.0, 1e13
    best = Estimate(0, 0, 0, pool.size, free, True)
    if whole := through(high):
        return whole
    for _ in range(80):
        middle = (low + high) / 2
        if found := through(middle):
            low, best = middle, found
        else:
            high = middle
    return best


def _sampled_costs(missing: Sequence[Request], pool: Pool, most_seconds: float) -> list[Cost]:
    """A pairing that is not sampled gets the mean cost of its strategy's sampled pairings."""
    players: dict[tuple[Strategy, int], dict[Rules, Request]] = {}
    for request in missing:
        players.setdefault((request.strategy, request.keeps), {}).setdefault(request.rules, request)
    samples = [
        request
        for requests in players.values()
        for request in list(requests.values())[:: ceil(len(requests) / _RULE_SETS_SAMPLED)]
    ]
    samples.sort(key=lambda request: -shard_size(request.rules, request.strategy))  # slowest last
    load_players(pool, (request[:2] for request in samples))
    deadline = clock.now() + min(_SAMPLE_LIMIT_SECONDS + len(samples), most_seconds)
    found = map_jobs(pool, _sample, samples, "sampling {} with {}".format, deadline=deadline)
    costs = {(r.rules, r.strategy, r.keeps): Cost(_SAMPLE_LIMIT_SECONDS, 0, 0) for r in samples}
    costs |= {(rules, strategy, keeps): cost for (rules, strategy, _, keeps, *_), cost in found}
    averages = {
        player: Cost(
            *map(mean, zip(*(c for key, c in costs.items() if key[1:] == player), strict=True))
        )
        for player in players
    }
    return [
        costs.get((r.rules, r.strategy, r.keeps), averages[r.strategy, r.keeps]) for r in missing
    ]


def _sample(*request: Any) -> Cost:
    """Play a request's games for a moment, and measure the cost of one."""
    rules, strategy, seeds, keeps, _, until, _ = request
    blank = Shard("", "", seeds.start, min(len(seeds), shard_size(rules, strategy)), 0, keeps=keeps)
    compile_strategy(rules, strategy)
    started = clock.now()
    shard, _ = play_shard(rules, strategy, blank, {}, None, seconds=_SAMPLE_SECONDS)
    seconds = clock.now() - started
    sizes = {table: max(file.size - _FILE_BYTES[table], 0) for table, file in shard.files.items()}
    # With only a few games, the count of moves predicts disk use better than the file sizes do.
    in_games = max(sizes["games"], 1.5 * shard.moves)
    in_moves = max(sizes.get("moves", 0), 2.5 * shard.moves * keeps / EVERY_GAME)
    deals = games_needed(shard.wins, shard.games, until) if until else inf
    each = (total / shard.games for total in (seconds, in_games + in_moves, in_games))
    return Cost(next(each), next(each), next(each), deals)
