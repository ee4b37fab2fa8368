"""Finding the games that a store lacks.

A pairing is a rule set and a strategy. A round is the number of deals that a study asks of a
pairing, and a run with `onwards` plays one more round on the seeds that follow.
"""

from collections.abc import Sequence
from fractions import Fraction

from pipeline.statistics.sample_sizes import games_needed
from pipeline.store.catalog import Source
from pipeline.store.manifest import Snapshot
from pipeline.store.shards import EXAMINATIONS, Shard, gaps
from pipeline.study.requests import ExaminationRequest, Request, Study
from pipeline.study.schema import MAX_EXAMINED
from sim import Rules, Strategy
from sim.parsing.values import MAX_COUNT, MAX_SEED
from sim.strategies.playing import shard_size


def planned(study: Study, onwards: bool, snapshot: Snapshot) -> Study:
    """The study with what the store adds to it: the next round, and other stored pairings."""
    counted = [request for request in study.requests if not request.until]
    if onwards and counted:
        rounds = _rounds_played(counted, snapshot) + 1
        study = study._replace(
            requests=[*_extended(counted, rounds), *(r for r in study.requests if r.until)],
            examinations=[
                sample._replace(games=min(int(sample.games * rounds), MAX_EXAMINED))
                for sample in study.examinations
            ],
        )
    return _with_stored(study, study.stored_until, snapshot) if study.stored_until else study


def _with_stored(study: Study, until: float, snapshot: Snapshot) -> Study:
    """Add the store's other pairings.

    Earlier versions become today's, and every solver becomes the default one.
    """
    player: Source
    keeps = min(request.keeps for request in study.requests)
    requests = {request[:2]: request for request in study.requests}
    samples = {sample[:3]: sample for sample in study.examinations}
    kinds = {(shard.keys, shard.kind) for shard in snapshot.identified}
    for (rules, source), shards in snapshot.by_pairing.items():
        examined = [kind for kind in EXAMINATIONS if (shards[0].keys, kind) in kinds]
        if not isinstance(source, Strategy):
            player, examined = source, [*examined, "reviews"]
        elif successor := source._successor:
            player = Strategy.parse("solver") if successor.gives_verdicts else successor
            least = range(shards[0].first_seed, shards[0].first_seed + 1)
            requests.setdefault((rules, player), Request(rules, player, least, keeps, None, until))
        else:
            continue
        for kind in examined:
            samples.setdefault(
                (rules, player, kind), ExaminationRequest(rules, player, kind, until=until)
            )
    return study._replace(requests=[*requests.values()], examinations=[*samples.values()])


def _rounds_played(requests: Sequence[Request], snapshot: Snapshot) -> Fraction:
    """How many rounds every pairing has played, counting only up to its first missing seed."""
    return min(Fraction(len(unbroken(r, snapshot)), len(r.seeds)) for r in requests)


def unbroken(request: Request, snapshot: Snapshot) -> range:
    """The stored seeds that follow a request's first without a gap."""
    start, shards = request.seeds.start, snapshot.by_pairing.get(request[:2], [])
    return range(start, next(gaps(range(start, MAX_SEED + 2), shards)).start)


def _extended(requests: Sequence[Request], rounds: Fraction) -> list[Request]:
    lowest = {}  # a pairing that is asked for twice goes on from its lower seeds
    for request in sorted(requests, key=lambda request: -request.seeds.start):
        lowest[request[:2]] = request
    firsts = dict.fromkeys(lowest[request[:2]] for request in requests)
    return [
        first._replace(seeds=onwards_from(first)[: int(rounds * len(first.seeds))])
        for first in firsts
    ]


def onwards_from(request: Request) -> range:
    """Every seed that a request could grow to."""
    return range(request.seeds.start, min(request.seeds.start + MAX_COUNT, MAX_SEED + 1))


def missing_games(requests: Sequence[Request], snapshot: Snapshot) -> list[Request]:
    return [
        request._replace(seeds=gap, round=request.round or request.seeds)
        for request in requests
        for gap in gaps(request.seeds, snapshot.by_pairing.get(request[:2], []))
    ]


def most_missing(study: Study, snapshot: Snapshot) -> list[Request]:
    """The most games that a run may play. Each `round` says how they grow beside the others."""

    def longest(request: Request) -> Request:
        if not request.until:
            seeds = onwards_from(request) if study.grows else request.seeds
            return request._replace(seeds=seeds, round=request.seeds)
        shards: Sequence[Shard] = snapshot.by_pairing.get(request[:2], [])
        wins, games = sum(s.wins for s in shards), sum(s.games for s in shards)
        deals = max(games_needed(wins, games, request.until), len(request.seeds))
        return request._replace(seeds=onwards_from(request)[:deals])

    return missing_games(list(map(longest, study.requests)), snapshot)


def game_shares(requests: Sequence[Request]) -> dict[tuple[Rules, Strategy], float]:
    """For each pairing, roughly what share of all the work one of its games is.

    A slower strategy has smaller shards, so every full shard is taken to be equal work.
    """
    sizes = {(r.rules, r.strategy): shard_size(r.rules, r.strategy) for r in requests}
    shards = sum(len(r.seeds) / sizes[r.rules, r.strategy] for r in requests)
    return {pairing: 1 / (size * shards) for pairing, size in sizes.items()}
