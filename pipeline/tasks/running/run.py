"""`pipeline.run`: playing a study's missing games, from the check of disk space to the summary."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from math import inf
from typing import TYPE_CHECKING, Any

from rich.filesize import decimal

from pipeline import clock
from pipeline.errors import RunError, StoreError
from pipeline.store.damage import describe_faults
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder, Place, Where
from pipeline.store.run_records import note_refusal, run_numbers
from pipeline.study.amounts import read_bytes, read_time_limit
from pipeline.study.loading import load_study
from pipeline.study.requests import Request, Study
from pipeline.tasks.progress import Reporter
from pipeline.tasks.running.budgets import TimeBudget
from pipeline.tasks.running.estimating import Estimate, certainly_fits, estimate
from pipeline.tasks.running.plan import most_missing, planned
from pipeline.tasks.running.run_loop import Outcome, run_study
from pipeline.tasks.upkeep.checking import faults_after_checking_proofs
from pipeline.wording import argument, counted, say
from pipeline.workers.jobs import JobError, Pool
from pipeline.workers.pools import open_pool
from sim import InputError, Rules, Strategy
from sim.parsing.text_files import reading_as
from sim.parsing.values import MAX_SEED, Count, read_count, read_flag
from sim.strategies.strategy import StrategySpec

if TYPE_CHECKING:
    import polars as pl

_SHORT_RUN_SECONDS = 60  # a shorter run would lose much of its time to the estimate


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
    ended_by: str | None = None  # "done", "precise", "time", "size" or "stopped"
    reviews: int = 0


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
    encoding: str | None = None,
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
        with reading_as(encoding):
            loaded = load_study(
                study, rules, strategies, deals, first_seed, vary, grid, keep_moves, until
            )
        loaded = _with_limits(loaded, time_limit, max_size, game_limit)
        folder, reporter, onwards = Folder(data), Reporter(progress), read_flag(onwards, "onwards")
        if read_flag(dry_run, "dry_run"):
            return estimate_missing(loaded, onwards, folder, workers, scheduler)
        done, wanted, _ = play_missing(loaded, folder, reporter, workers, scheduler, onwards)
    counts = done.games_asked, done.games_played, done.moves, done.bytes, done.postmortems
    return RunResult(done.run, *counts, *_results(wanted, folder), done.ended_by, done.reviews)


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
    from pipeline.analyses.rates import win_rates, winnability
    from pipeline.store.views import viewing

    snapshot = Snapshot.take(folder).near((request.rules, request.seeds) for request in wanted)
    solved = [request for request in wanted if request.strategy.gives_verdicts]
    with viewing(snapshot) as connection:
        return win_rates(connection, _requests=wanted), winnability(connection, _requests=solved)


def play_missing(
    study: Study,
    folder: Folder,
    reporter: Reporter,
    workers: int | None,
    scheduler: str | None = None,
    onwards: bool = False,
) -> Outcome:
    time = TimeBudget(study)
    try:
        with open_pool(workers, scheduler, time.game_seconds) as pool:
            if study.seconds >= _SHORT_RUN_SECONDS and not study.is_until_stopped:
                _check_room(study, onwards, Snapshot.take_any(folder), pool, reporter)
            outcome = run_study(study, onwards, folder, pool, reporter, time)
    except KeyboardInterrupt as interrupt:
        if not study.is_until_stopped:
            interrupt.add_note(
                "The run was interrupted. Finished games are kept; run it again to continue."
            )
        raise
    except JobError as error:
        raise RunError(f"{error} Finished games are kept.") from None
    for line in _closing_words(outcome, study, folder, clock.now() - time.start):
        reporter.say(line)
    # Every win is a free test of the proofs, so each run ends by testing those of its rule sets.
    deals = [(request.rules, request.seeds) for request in outcome.games]
    deals += ((request.rules, range(MAX_SEED + 1)) for request in study.examinations)
    after = Snapshot.take(folder)
    if faults := [
        *dict.fromkeys(faults_after_checking_proofs(after.near(deals)) + after.known_faults())
    ]:
        raise StoreError(describe_faults(folder, faults))
    return outcome


def estimate_missing(
    study: Study, onwards: bool, folder: Folder, workers: int | None, scheduler: str | None
) -> Estimate:
    snapshot = Snapshot.take(folder)
    with open_pool(workers, scheduler, TimeBudget(study).game_seconds) as pool:
        found = estimate(
            study, most_missing(planned(study, onwards, snapshot), snapshot), snapshot, pool
        )
    if pool.stuck:
        raise RunError(
            f"{pool.stuck[0]} Fix it, or give it more time with {argument('game_limit')}."
        )
    return found


def too_large(found: Estimate, folder: Place) -> str:
    return (
        f"This run would fill the disk: it needs about {decimal(found.bytes)}, and {folder} has "
        f"{decimal(found.free_bytes)} free. Ask for fewer deals, keep fewer moves "
        f"({argument('keep_moves')} 1%), or set {argument('max_size')}. To make room, drop move "
        f"rows: {folder.command('prune', '--older-than', '0')}"
    )


def _check_room(
    study: Study, onwards: bool, before: Snapshot, pool: Pool, reporter: Reporter
) -> None:
    is_busy = any(run.status == "running" for run in before.runs)  # so this run will be refused
    missing, folder = most_missing(planned(study, onwards, before), before), before.place
    if is_busy or certainly_fits(study, missing, before):
        return
    if (found := estimate(study, missing, before, pool)).fits:
        return
    if study.seconds == inf:
        raise InputError(too_large(found, folder))
    reporter.say(f"Warning: {too_large(found, folder)}\nThe run will stop when little is left.")


def _closing_words(outcome: Outcome, study: Study, folder: Folder, seconds: float) -> Iterator[str]:
    done = outcome.run
    if done.games_played:
        yield (
            f"Played {counted(done.games_played, 'game')} ({counted(done.moves, 'move')}) "
            f"in {seconds:.1f} s: {decimal(done.bytes)} in {folder}."
        )
    elif done.games_planned == 0 and study.requests:
        yield f"Nothing to play: {folder} already holds all {done.games_asked:,} games."
    if done.games_played and not done.moves:
        yield (
            "No move was made in any game. If this is your own strategy, note that returning None "
            "ends the game."
        )
    if done.postmortems:
        yield f"Examined {counted(done.postmortems, 'lost game')}."
    if done.reviews:
        yield f"Reviewed {counted(done.reviews, 'lost game')}."
    if done.ended_by == "done":
        for rules, strategy, *_ in outcome.held_back:
            yield (
                f"{strategy} leaves too many deals of {rules} unknown for any number of deals to "
                "reach that precision. Give it larger limits."
            )
    elif done.ended_by == "precise":
        yield "Every win rate is as precise as was asked for, so there is nothing more to play."
    elif done.ended_by == "size" and not study.may_drop_rows:
        yield "The store has grown by as much as one refining run may add. To go on, start another."
    elif done.ended_by == "size":
        yield (
            f"The size limit of {decimal(int(study.max_bytes))} allows no more games in {folder}, "
            f"even with every move row dropped. To play more, raise {argument('max_size')}."
        )
    elif done.ended_by == "time" and not (done.games_played or done.postmortems or done.reviews):
        yield (
            "The time ran out before any game was finished. Allow more time: starting takes a few "
            "seconds, compiling up to a minute, and solving a hard deal a few minutes."
        )
    elif done.ended_by == "time" and done.games_asked is not None:
        yield "The time ran out before every game was played. Run it again to continue."


def play_for_comparison(
    pairings: Sequence[tuple[str, str]], deals: Count, data: Where, workers: int | None
) -> None:
    """Play the deals that a comparison lacks. An earlier version has only its stored games."""
    folder, count, requests = Folder(data), read_count(deals, argument("deals")), []
    stored = [strategy.label for _, strategy in Snapshot.take(folder).by_pairing]
    for rules, strategy in pairings:
        try:
            Strategy.parse(strategy)
        except InputError:
            if strategy not in stored:
                raise
            say(f"{strategy} can no longer be played, so only its stored games are compared.")
        else:
            requests += load_study(None, [rules], [strategy], count).requests
    if len(requests) == len(pairings):
        refuse_if_same(*requests)
    play_missing(Study(None, requests), folder, Reporter(True), workers)


def refuse_if_same(first: object, second: object) -> None:
    if first == second:
        raise InputError("Both sides have the same rule set and strategy. Change one of them.")
