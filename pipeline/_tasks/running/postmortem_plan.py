"""Which lost games still need a post-mortem.

The sample is the lost games with the lowest seeds. Each seed gives a random deal, so the sample is
unbiased, and a larger sample contains every smaller one.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline._analyses import already_proved, sql_text
from pipeline._store import Snapshot, viewing
from pipeline._study import PostmortemRequest
from pipeline._tasks.running.postmortem_job import LostGame
from pipeline._workers import Job

_GAMES_A_FILE, _DEEP_GAMES_A_FILE = 5, 2


class PostmortemBatch(NamedTuple):
    """The games that one job examines."""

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
            lines = dict(connection.execute(sql_text("unexamined"), labels | sizes).fetchall())
            known = already_proved(connection, **labels, seeds=list(lines)) if lines else {}
            games = [LostGame(seed, line, known[seed]) for seed, line in lines.items()]
            size = _DEEP_GAMES_A_FILE if deep else _GAMES_A_FILE
            batches += [
                PostmortemBatch(request, games[n : n + size]) for n in range(0, len(games), size)
            ]
    return sorted(batches, key=lambda batch: batch.games[0].seed)


def postmortem_jobs(batches: Sequence[PostmortemBatch], run: int, deadline: float) -> Iterator[Job]:
    for number, (request, games) in enumerate(batches):
        if (seconds := deadline - time.monotonic()) <= 0:
            return
        yield Job(
            f"examining seeds {games[0].seed} to {games[-1].seed} of {request.rules}",
            "pipeline._tasks.running.postmortem_job:examine",
            (number, request.rules, games, request.effort, run, seconds),
        )
