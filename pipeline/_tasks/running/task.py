"""`pipeline.run`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from math import inf
from typing import TYPE_CHECKING, Any

from pipeline._argument_names import argument
from pipeline._store import Folder, Snapshot, Where
from pipeline._study import Request, load_study, read_seconds
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.estimating import Estimate
from pipeline._tasks.running.playing import estimate_missing, play_missing
from pipeline._tasks.running.runner import RunLimits
from sim import InputError, Rules
from sim._parsing import Count, read_flag
from sim._strategies import StrategySpec

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class RunResult:
    """What a run added to the store, and the results of all the games that it asked for."""

    run: int  # its number in the view `runs`
    games_asked: int | None  # None if the run had only a time limit
    games_played: int
    moves: int
    bytes: int
    postmortems: int
    win_rates: "pl.DataFrame"
    winnability: "pl.DataFrame"  # empty unless the solver was among the strategies


def run(
    study: str | os.PathLike[str] | None = None,
    *,
    rules: Rules | str | Iterable[Rules | str] | None = None,
    strategies: StrategySpec | Iterable[StrategySpec] | None = None,
    deals: Count | None = None,
    first_seed: int | str | None = None,
    data: Where = None,
    workers: int | None = None,
    vary: str | Iterable[str] | Mapping[str, Any] = (),
    grid: str | Iterable[str] | Mapping[str, Any] = (),
    keep_moves: float | str | None = None,
    onwards: bool = False,
    time_limit: float | str | timedelta | None = None,
    dry_run: bool = False,
    scheduler: str | None = None,
    progress: bool = True,
) -> RunResult | Estimate:
    """Play the games that the store lacks, as `thieves run` does.

    `study` is a TOML file or the name of a packaged study, and the other arguments replace its
    keys. With no study, rules or strategies, it is the starter study. A strategy may be a function.
    `onwards` and `time_limit` are the command's `--next` and `--for`. With `dry_run`, nothing is
    stored and the result is an `Estimate`.
    """
    asked = load_study(study, rules, strategies, deals, first_seed, vary, grid, keep_moves)
    folder, reporter = Folder(data), Reporter(progress)
    seconds = inf if time_limit is None else read_seconds(time_limit, argument("time_limit"))
    if not seconds:
        raise InputError(
            f"{argument('time_limit')} 0 leaves no time to play. Give it longer, such as 6h."
        )
    onwards = read_flag(onwards, "onwards")
    limits = RunLimits(onwards, onwards and seconds < inf and deals is None, seconds)
    if read_flag(dry_run, "dry_run"):
        return estimate_missing(asked, folder, workers, scheduler, limits)
    done, wanted = play_missing(asked, folder, reporter, workers, scheduler, limits)
    counts = done.games_asked, done.games_played, done.moves, done.bytes, done.postmortems
    return RunResult(done.run, *counts, *_results(wanted, folder))


def _results(wanted: Sequence[Request], folder: Folder) -> tuple["pl.DataFrame", "pl.DataFrame"]:
    # These load Polars and DuckDB, which would delay the start of the games.
    from pipeline._analyses import win_rates, winnability
    from pipeline._store import explaining_damage, open_views

    snapshot = Snapshot.take(folder).near((request.rules, request.seeds) for request in wanted)
    solved = [request for request in wanted if request.strategy.name == "solver"]
    with explaining_damage(), open_views(snapshot) as connection:
        return win_rates(connection, _requests=wanted), winnability(connection, _requests=solved)
