"""Estimating a run's time and disk space from a short sample of its games. Nothing is written."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from statistics import mean
from typing import NamedTuple

from pipeline._store import EVERY_GAME, Folder, Shard
from pipeline._study import Request
from pipeline._tasks.running.plan import shard_size
from pipeline._workers import Job, Pool, compile_jobs
from sim import Rules, Strategy

_RULE_SETS_SAMPLED = 6  # for each strategy
_SAMPLE_SECONDS = 0.25
_SAMPLE_LIMIT_SECONDS = 60
_SAMPLE_SHARE, _LEAST_SAMPLE_SECONDS = 0.1, 10  # how much of a timed run sampling may take
_FILE_BYTES = {"games": 9000, "moves": 2000}  # the fixed overhead of each file


class Cost(NamedTuple):
    """The time and disk space that one game takes."""

    seconds: float
    bytes: float


@dataclass(frozen=True)
class Estimate:
    """A run's expected games, time and disk space, without post-mortems, and the space free."""

    games: int
    seconds: float
    bytes: int
    workers: int
    free_bytes: int
    fits: bool


def free_bytes(folder: Folder) -> int:
    return shutil.disk_usage(
        next(p for p in (folder.root, *folder.root.parents) if p.exists())
    ).free


def certainly_fits(missing: Sequence[Request], folder: Folder) -> bool:
    """Whether the disk has room even if every game is very long. This needs no sample."""
    most = sum(len(r.seeds) * r.rules.cards * (3 if r.rules.redeals else 1) * 25 for r in missing)
    return most < free_bytes(folder)


def estimate(missing: Sequence[Request], folder: Folder, pool: Pool, seconds: float) -> Estimate:
    """Estimate a run that is limited to `seconds`, and advances all its pairings evenly."""
    costs = _sampled_costs(missing, pool, max(seconds * _SAMPLE_SHARE, _LEAST_SAMPLE_SECONDS))

    free = free_bytes(folder)

    def through(rounds: float) -> Estimate:
        games, work, size = 0, 0.0, 0.0
        for request, cost in zip(missing, costs, strict=True):
            first = request.round or request.seeds
            reached = first.start - request.seeds.start + int(rounds * len(first))
            count = min(max(reached, 0), len(request.seeds))
            files = ceil(count / shard_size(request.rules, request.strategy))
            overhead = _FILE_BYTES["games"] + _FILE_BYTES["moves"] * bool(request.keeps)
            games, work = games + count, work + count * cost.seconds
            size += count * cost.bytes + files * overhead
        return Estimate(games, work / pool.size, int(size), pool.size, free, size < free)

    low, high = 0.0, 1e13
    if through(high).seconds <= seconds:
        return through(high)
    for _ in range(80):
        middle = (low + high) / 2
        low, high = (middle, high) if through(middle).seconds <= seconds else (low, middle)
    return through(low)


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
    list(pool.results(compile_jobs(request.strategy for request in samples)))
    jobs = (
        Job(
            f"sampling {r.rules} with {r.strategy}",
            "pipeline._tasks.running.estimating:sample",
            (n, r),
        )
        for n, r in enumerate(samples)
    )
    seconds = min(_SAMPLE_LIMIT_SECONDS + len(samples), most_seconds)
    found = dict(pool.results(jobs, time.monotonic() + seconds))
    unfinished = Cost(_SAMPLE_LIMIT_SECONDS, 0)
    costs = {
        (r.rules, r.strategy, r.keeps): found.get(n, unfinished) for n, r in enumerate(samples)
    }
    averages = {
        player: Cost(
            *map(mean, zip(*(c for key, c in costs.items() if key[1:] == player), strict=True))
        )
        for player in players
    }
    return [
        costs.get((r.rules, r.strategy, r.keeps), averages[r.strategy, r.keeps]) for r in missing
    ]


def sample(tag: int, request: Request) -> tuple[int, Cost]:
    """A worker's job: play a request's games for a moment, and measure the cost of one."""
    from pipeline._tasks.running.shard_jobs import play_shard
    from sim._strategies import compile_strategy

    rules, strategy, seeds, keeps, _ = request
    blank = Shard("", "", seeds.start, min(len(seeds), shard_size(rules, strategy)), 0, keeps=keeps)
    compile_strategy(strategy)
    started = time.monotonic()
    shard, _ = play_shard(rules, strategy, blank, None, seconds=_SAMPLE_SECONDS)
    seconds = time.monotonic() - started
    sizes = {table: max(size - _FILE_BYTES[table], 0) for table, size in shard.sizes.items()}
    # With only a few games, the count of moves predicts disk use better than the file sizes do.
    least = shard.moves * (1.5 + 2.5 * keeps / EVERY_GAME)
    return tag, Cost(seconds / shard.games, max(sum(sizes.values()), least) / shard.games)
