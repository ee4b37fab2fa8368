"""`pipeline.run`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from math import inf
from typing import TYPE_CHECKING, Any

from pipeline._argument_names import argument
from pipeline._store import Folder, Snapshot, Where, note_refusal, run_numbers
from pipeline._study import Request, Study, load_study, read_bytes, read_time_limit
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.estimating import Estimate
from pipeline._tasks.running.plan import Rounds
from pipeline._tasks.running.playing import estimate_missing, play_missing
from sim import Rules
from sim._parsing import Count, read_flag
from sim._strategies import StrategySpec

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class RunResult:
    """What a run added to the store, and the results of all the games that it asked for."""

    run: int  # its number in the view `runs`
    games_asked: int | None  # None if a time limit or a precision decided how many
    games_played: int
    moves: int
    bytes: int
    postmortems: int
    win_rates: "pl.DataFrame"
    winnability: "pl.DataFrame"  # empty unless the solver was among the strategies
    ended_by: str | None = None  # "done", "precise", "time" or "size"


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
    until: float | str | None = None,
    max_size: int | str | None = None,
    game_limit: float | str | timedelta | None = None,
    dry_run: bool = False,
    scheduler: str | None = None,
    progress: bool = True,
) -> RunResult | Estimate:
    """Play the games that the store lacks, as `thieves run` does.

    `study` is a TOML file or the name of a packaged study, and the other arguments replace its
    keys. With no study, rules or strategies, it is the starter study. A strategy may be a function.
    `onwards` and `time_limit` are the command's `--next` and `--for`. `until` is a precision in
    percentage points, `max_size` a size limit for the whole store, and `game_limit` the time that a
    user's strategy may take over one game. With `dry_run`, nothing is stored and the result is an
    `Estimate`.
    """
    with nullcontext() if read_flag(dry_run, "dry_run") else _noting_refusal(data):
        loaded = load_study(
            study, rules, strategies, deals, first_seed, vary, grid, keep_moves, until
        )
        loaded = _with_limits(loaded, time_limit, max_size, game_limit)
        folder, reporter, rounds = Folder(data), Reporter(progress), Rounds.FIRST
        if read_flag(onwards, "onwards"):
            rounds = Rounds.ENDLESS if loaded.seconds < inf and deals is None else Rounds.NEXT
        if read_flag(dry_run, "dry_run"):
            return estimate_missing(loaded, rounds, folder, workers, scheduler)
        done, wanted = play_missing(loaded, folder, reporter, workers, scheduler, rounds)
    counts = done.games_asked, done.games_played, done.moves, done.bytes, done.postmortems
    return RunResult(done.run, *counts, *_results(wanted, folder), done.ended_by)


def _with_limits(study: Study, time_limit: object, max_size: object, game_limit: object) -> Study:
    if time_limit is not None:
        study = study._replace(seconds=read_time_limit(time_limit, argument("time_limit")))
    if max_size is not None:
        study = study._replace(max_bytes=read_bytes(max_size, argument("max_size")))
    if game_limit is not None:
        study = study._replace(game_seconds=read_time_limit(game_limit, argument("game_limit")))
    return study


@contextmanager
def _noting_refusal(data: Where) -> Iterator[None]:
    """A failure before the run has a record of its own is noted in the store, for `status`."""
    earlier = run_numbers(Folder(data))
    try:
        yield
    except Exception as error:
        if run_numbers(Folder(data)) == earlier:
            note_refusal(data, str(error))
        raise


def _results(wanted: Sequence[Request], folder: Folder) -> tuple["pl.DataFrame", "pl.DataFrame"]:
    # These load Polars and DuckDB, which would delay the start of the games.
    from pipeline._analyses import win_rates, winnability
    from pipeline._store import viewing

    snapshot = Snapshot.take(folder).near((request.rules, request.seeds) for request in wanted)
    solved = [request for request in wanted if request.strategy.name == "solver"]
    with viewing(snapshot) as connection:
        return win_rates(connection, _requests=wanted), winnability(connection, _requests=solved)
