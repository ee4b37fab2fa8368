"""Which lost games still need a post-mortem.

The sample is the lost games with the lowest seeds, or of imported games, with the lowest hashes of
their ids. So the sample is unbiased, and a larger sample contains every smaller one.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline._analyses import already_proved, run_query
from pipeline._store import Catalog, Import, Shard, Snapshot, viewing
from pipeline._study import PostmortemRequest
from pipeline._tasks.running.postmortem_job import LostGame
from pipeline._workers import Job

_GAMES_A_FILE, _DEEP_GAMES_A_FILE = 5, 2


class PostmortemBatch(NamedTuple):
    """The games that one job examines."""

    turn: int  # how many of the request's games come before these
    request: PostmortemRequest
    games: list[LostGame]


def plan_postmortems(
    postmortems: Sequence[PostmortemRequest], snapshot: Snapshot
) -> list[PostmortemBatch]:
    batches = []
    with viewing(snapshot) as connection:
        for request in postmortems:
            budget, deep, conflicts = request.effort
            labels = {"rules": request.rules.label, "strategy": request.strategy.label}
            sizes = {"games": request.games, "budget": budget, "conflicts": conflicts * deep}
            rows = run_query(connection, "unexamined", **labels, **sizes).rows()
            known = already_proved(connection, **labels, games=[r[0] for r in rows]) if rows else {}
            games = [
                LostGame(game, seed, text, line, known[game]) for game, seed, text, line in rows
            ]
            size = _DEEP_GAMES_A_FILE if deep else _GAMES_A_FILE
            batches += [
                PostmortemBatch(n, request, games[n : n + size]) for n in range(0, len(games), size)
            ]
    return sorted(batches, key=lambda batch: batch.turn)


def postmortem_jobs(
    batches: Sequence[PostmortemBatch], catalog: Catalog, run: int, deadline: float
) -> Iterator[Job]:
    for _, (rules, source, _, effort), games in batches:
        if (seconds := deadline - time.monotonic()) <= 0:
            return
        blank = Shard(*catalog.add(rules, source), 0, 0, run, isinstance(source, Import))
        yield Job(
            f"examining games {games[0].game} to {games[-1].game} of {rules}",
            "pipeline._tasks.running.postmortem_job:examine",
            (rules, games, effort, blank, catalog.identity(blank.keys), seconds),
        )
