"""How long each analysis takes on a large store."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature
from pathlib import Path
from statistics import median

from duckdb import DuckDBPyConnection

import pipeline
from benchmarks.measure import REPEATS, THIEVES, Figure, cost_of
from pipeline.presentation.registry import ANALYSES
from sim import Rules

# Half of the games lie in two rule sets, for one large join; the rest make many small ones.
_STUDY = """
rules = "forty-thieves"
strategies = "tips"
keep_moves = "10%"

[[part]]
deals = {half}
vary = {{ columns = [9] }}

[[part]]
rules = ["forty-thieves", "robie"]
strategies = ["greedy", "tips"]
deals = {rest}
vary = {options}
grid = ["columns", "redeals"]

[[part]]  # a tip, for the claims
strategies = "tips+hold_space=false"
deals = {rest}
"""
#: Robie has no card to lay face down, and neither game has a cell to deal into.
_VARIED = [name for name in Rules().options if name not in ("face_down", "cells_dealt")]
_PAIRINGS = 160  # about, of the later parts


def large_store(games: int, scratch: Path) -> Path:
    data, study = scratch / "large", scratch / "large.toml"
    if not data.exists():
        study.write_text(
            _STUDY.format(half=games // 4, rest=games // (2 * _PAIRINGS), options=_VARIED)
        )
        cost_of([*THIEVES, "run", str(study), f"--data={data}"])
    return data


def analysis_figures(games: int, scratch: Path) -> Iterator[Figure]:
    """Each is the median of a few calls. Every call has a new connection, and so no cache."""
    data = large_store(games, scratch)

    def seconds(work: Callable[..., object], *arguments: object) -> float:
        calls = (partial(work, pipeline.connect(data), *arguments) for _ in range(REPEATS))
        return median(map(_seconds, calls))

    [(stored,)] = pipeline.connect(data).sql("select count(*) from games").fetchall()
    yield Figure("connect", seconds(lambda _: pipeline.connect(data)), "s", f"{stored:,} games")
    scan = seconds(DuckDBPyConnection.execute, "select sum(home) from games")
    yield Figure("DuckDB alone, one column of every game", scan, "s")
    for name in ANALYSES:
        analysis = getattr(pipeline, name)
        everything = seconds(analysis)
        if list(signature(analysis).parameters)[2:3] == ["strategy"]:
            one = seconds(analysis, "forty-thieves", "tips")
            yield Figure(name, one, "s", f"{everything:.2f} with no rules or strategy given")
        else:
            yield Figure(name, everything, "s")
    fetch = seconds(lambda _: pipeline.load_game(games // 5, "forty-thieves", "tips", data))
    yield Figure("load_game", fetch, "s")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
