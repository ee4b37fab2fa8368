"""How long each analysis takes on a large store."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature
from pathlib import Path

import pipeline
from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline._presentation.registry import ANALYSES

# Half of the games lie in two rule sets, for one large join; the rest make many small ones.
_STUDY = """
rules = "forty-thieves"
strategies = "tips"

[[part]]
deals = {half}
vary = {{ columns = [9] }}

[[part]]
rules = ["forty-thieves", "robie"]
strategies = ["greedy", "tips"]
deals = {rest}
vary = "all"
grid = ["columns", "redeals"]
"""
_PAIRINGS = 144  # about, of the second part


def large_store(games: int, scratch: Path) -> Path:
    data, study = scratch / "large", scratch / "large.toml"
    if not data.exists():
        study.write_text(_STUDY.format(half=games // 4, rest=games // (2 * _PAIRINGS)))
        cost_of([*THIEVES, "run", str(study), f"--data={data}"])
    return data


def analysis_figures(games: int, scratch: Path) -> Iterator[Figure]:
    """Of the largest pairing, each on a new connection, so with no cache. Imports are not timed."""
    data = large_store(games, scratch)
    [(stored,)] = pipeline.connect(data).sql("select count(*) from games").fetchall()
    pipeline.compare(pipeline.connect(data), ("robie", "tips"), ("robie", "greedy"))
    pipeline.load_game(0, "robie", "tips", data)
    yield Figure("connect", _seconds(partial(pipeline.connect, data)), "s", f"{stored:,} games")
    scan = partial(pipeline.connect(data).execute, "select sum(home) from games")
    yield Figure("DuckDB alone, one column of every game", _seconds(scan), "s")
    for name in ANALYSES:
        analysis = getattr(pipeline, name)
        everything = _seconds(partial(analysis, pipeline.connect(data)))
        if list(signature(analysis).parameters)[2:3] == ["strategy"]:
            one = _seconds(partial(analysis, pipeline.connect(data), "forty-thieves", "tips"))
            yield Figure(name, one, "s", f"{everything:.2f} with no rules or strategy given")
        else:
            yield Figure(name, everything, "s")
    fetch = partial(pipeline.load_game, games // 5, "forty-thieves", "tips", data)
    yield Figure("load_game", _seconds(fetch), "s")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
