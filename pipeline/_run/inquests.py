"""Which lost games still need a post-mortem.

The sample is the lost games with the lowest seeds. Seeds deal at random, so that is unbiased, and a
larger sample takes in a smaller one.
"""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline._analyses import query
from pipeline._analyses.proved import already_proved
from pipeline._run.examining import LostGame
from pipeline._run.jobs import Job
from pipeline._store.snapshot import Snapshot
from pipeline._store.views import explaining_damage, open_views
from pipeline._study.study import Inquest

_GAMES_A_FILE, _DEEP_GAMES_A_FILE = 5, 2


class Case(NamedTuple):
    inquest: Inquest
    games: list[LostGame]


def open_cases(inquests: Sequence[Inquest], snapshot: Snapshot) -> list[Case]:
    cases = []
    with explaining_damage(), open_views(snapshot) as connection:
        for inquest in inquests:
            budget, deep, conflicts = inquest.effort
            labels = {"rules": inquest.rules.label, "strategy": inquest.strategy.label}
            sizes = {"games": inquest.games, "budget": budget, "conflicts": conflicts * deep}
            lines = dict(connection.execute(query("unexamined"), labels | sizes).fetchall())
            known = already_proved(connection, **labels, seeds=list(lines)) if lines else {}
            games = [LostGame(seed, line, known[seed]) for seed, line in lines.items()]
            size = _DEEP_GAMES_A_FILE if deep else _GAMES_A_FILE
            cases += [Case(inquest, games[n : n + size]) for n in range(0, len(games), size)]
    return sorted(cases, key=lambda case: case.games[0].seed)


def case_jobs(cases: Sequence[Case], run: int, deadline: float) -> Iterator[Job]:
    for number, (inquest, games) in enumerate(cases):
        if (seconds := deadline - time.monotonic()) <= 0:
            return
        yield Job(
            f"examining seeds {games[0].seed} to {games[-1].seed} of {inquest.rules}",
            "pipeline._run.examining:examine",
            (number, inquest.rules, games, inquest.effort, run, seconds),
        )
