"""Which lost games still need a post-mortem.

The sample is the lost games with the lowest seeds. Seeds deal at random, so that is unbiased, and a
larger sample takes in a smaller one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline._analyses import query
from pipeline._run.jobs import Job
from pipeline._store.snapshot import Snapshot
from pipeline._store.views import explaining_damage, open_views
from pipeline._study.study import Inquest

_GAMES_A_FILE = 5


class Case(NamedTuple):
    inquest: Inquest
    lines: list[tuple[int, bytes]]  # seeds, each with its packed moves


def open_cases(inquests: Sequence[Inquest], snapshot: Snapshot) -> list[Case]:
    cases = []
    with explaining_damage(), open_views(snapshot) as connection:
        for inquest in inquests:
            labels = {"rules": inquest.rules.label, "strategy": inquest.strategy.label}
            sizes = {"games": inquest.games, "budget": inquest.budget}
            lines = connection.execute(query("unexamined"), labels | sizes).fetchall()
            starts = range(0, len(lines), _GAMES_A_FILE)
            cases += [Case(inquest, lines[start : start + _GAMES_A_FILE]) for start in starts]
    return sorted(cases, key=lambda case: case.lines[0][0])


def case_jobs(cases: Sequence[Case], run: int) -> Iterator[Job]:
    for number, (inquest, lines) in enumerate(cases):
        yield Job(
            f"examining seeds {lines[0][0]} to {lines[-1][0]} of {inquest.rules}",
            "pipeline._run.examining:examine",
            (number, inquest.rules, lines, inquest.budget, run),
        )
