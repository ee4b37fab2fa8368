"""Playing a study's missing games: checking disk space, running, and printing a summary."""

import time
from collections.abc import Iterator, Sequence
from math import inf

from rich.filesize import decimal

from pipeline._argument_names import argument
from pipeline._store import Folder, Run, Snapshot
from pipeline._study import Request, Study
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.estimating import Estimate, certainly_fits, estimate
from pipeline._tasks.running.plan import missing_games
from pipeline._tasks.running.runner import RunLimits, run_study, wanted_games
from pipeline._workers import Pool, open_pool
from sim import InputError

_WHOLE_STUDY = RunLimits()
_SHORT_RUN_SECONDS = 60  # a shorter run would lose much of its time to the estimate


def play_missing(
    study: Study,
    folder: Folder,
    reporter: Reporter,
    workers: int | None,
    scheduler: str | None = None,
    limits: RunLimits = _WHOLE_STUDY,
) -> tuple[Run, list[Request]]:
    """Returns the run's record and all the requested games, including those already stored."""
    started, before = time.monotonic(), Snapshot.take(folder)
    is_busy = any(run.status == "running" for run in before.runs)  # so this run will be refused
    try:
        with open_pool(workers, scheduler) as pool:
            if not is_busy and limits.seconds >= _SHORT_RUN_SECONDS:
                _check_room(_missing(study, limits, before), folder, pool, limits.seconds, reporter)
            left = limits._replace(seconds=limits.seconds - (time.monotonic() - started))
            done, wanted = run_study(study, folder, pool, left, reporter)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(
            "The run was interrupted. Finished games are kept; run it again to go on."
        )
        raise
    for line in _closing_words(done, study, folder, time.monotonic() - started):
        reporter.say(line)
    return done, wanted


def estimate_missing(
    study: Study, folder: Folder, workers: int | None, scheduler: str | None, limits: RunLimits
) -> Estimate:
    missing = _missing(study, limits, Snapshot.take(folder))
    with open_pool(workers, scheduler) as pool:
        return estimate(missing, folder, pool, limits.seconds)


def too_large(found: Estimate, folder: Folder) -> str:
    return (
        f"This run would fill the disk: it needs about {decimal(found.bytes)}, and {folder} has "
        f"{decimal(found.free_bytes)} free. Ask for fewer deals, keep fewer moves "
        f"({argument('keep_moves')} 1%), or make room (thieves prune)."
    )


def _missing(study: Study, limits: RunLimits, snapshot: Snapshot) -> list[Request]:
    return missing_games(wanted_games(study, limits, snapshot), snapshot)


def _check_room(
    missing: Sequence[Request], folder: Folder, pool: Pool, seconds: float, reporter: Reporter
) -> None:
    if certainly_fits(missing, folder) or (found := estimate(missing, folder, pool, seconds)).fits:
        return
    if seconds == inf:
        raise InputError(too_large(found, folder))
    reporter.say(f"Warning: {too_large(found, folder)} It will stop when little is left.")


def _closing_words(done: Run, study: Study, folder: Folder, seconds: float) -> Iterator[str]:
    if done.games_planned != 0:
        yield (
            f"Played {done.games_played:,} games of {done.moves:,} moves in {seconds:.1f} s: "
            f"{decimal(done.bytes)} in {folder}."
        )
    elif study.games:
        yield f"Nothing to play: {folder} already holds all {done.games_asked:,} games."
    if done.games_planned != 0 and not done.games_played:
        yield "The time ran out before any game. A first start compiles for a minute: allow longer."
    elif done.games_played < (done.games_planned or 0):
        yield "The time ran out first. Run it again to go on."
    if done.games_played and not done.moves:
        yield "No game has a move. A strategy that returns None gives the game up."
    if done.postmortems:
        yield f"Examined {done.postmortems:,} lost games."
