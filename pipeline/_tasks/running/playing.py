"""Playing a study's missing games: checking disk space, running, and printing a summary."""

import time
from collections.abc import Iterator
from math import inf

from rich.filesize import decimal

from pipeline._argument_names import argument
from pipeline._errors import RunError, StoreError
from pipeline._plurals import counted
from pipeline._store import Folder, Place, Run, Snapshot, describe_faults
from pipeline._study import Request, Study
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.estimating import Estimate, certainly_fits, estimate
from pipeline._tasks.running.plan import Rounds, missing_games, wanted_games
from pipeline._tasks.running.runner import game_seconds, run_study
from pipeline._tasks.upkeep.checking import faults_with_proofs
from pipeline._workers import Pool, open_pool
from sim import InputError
from sim._parsing import MAX_SEED

_SHORT_RUN_SECONDS = 60  # a shorter run would lose much of its time to the estimate


def play_missing(
    study: Study,
    folder: Folder,
    reporter: Reporter,
    workers: int | None,
    scheduler: str | None = None,
    rounds: Rounds = Rounds.FIRST,
) -> tuple[Run, list[Request]]:
    """Returns the run's record and all the requested games, including those already stored."""
    started = time.monotonic()
    try:
        with open_pool(workers, scheduler, game_seconds(study)) as pool:
            if study.seconds >= _SHORT_RUN_SECONDS:
                _check_room(study, rounds, Snapshot.take_any(folder), pool, reporter)
            done, wanted = run_study(study, rounds, folder, pool, reporter, started + study.seconds)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(
            "The run was interrupted. Finished games are kept; run it again to continue."
        )
        raise
    for line in _closing_words(done, study, folder, time.monotonic() - started):
        reporter.say(line)
    # Every win is a free test of the proofs, so each run ends by testing those of its rule sets.
    deals = [(request.rules, request.seeds) for request in wanted]
    deals += ((request.rules, range(MAX_SEED + 1)) for request in study.postmortems)
    after = Snapshot.take(folder)
    if faults := [*dict.fromkeys(faults_with_proofs(after.near(deals)) + after.known_faults())]:
        raise StoreError(describe_faults(folder, faults))
    return done, wanted


def estimate_missing(
    study: Study, rounds: Rounds, folder: Folder, workers: int | None, scheduler: str | None
) -> Estimate:
    snapshot = Snapshot.take(folder)
    with open_pool(workers, scheduler, game_seconds(study)) as pool:
        found = estimate(study, _missing(study, rounds, snapshot), snapshot, pool)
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


def _missing(study: Study, rounds: Rounds, snapshot: Snapshot) -> list[Request]:
    """For a pairing that is played to a precision, these are the most games that it may need."""
    wanted = wanted_games(study.requests, rounds, snapshot)
    longest = [r._replace(seeds=r.round) if r.until and r.round else r for r in wanted]
    return missing_games(longest, snapshot)


def _check_room(
    study: Study, rounds: Rounds, before: Snapshot, pool: Pool, reporter: Reporter
) -> None:
    is_busy = any(run.status == "running" for run in before.runs)  # so this run will be refused
    missing, folder = _missing(study, rounds, before), before.place
    if is_busy or certainly_fits(study, missing, before):
        return
    if (found := estimate(study, missing, before, pool)).fits:
        return
    if study.seconds == inf:
        raise InputError(too_large(found, folder))
    reporter.say(f"Warning: {too_large(found, folder)}\nThe run will stop when little is left.")


def _closing_words(done: Run, study: Study, folder: Folder, seconds: float) -> Iterator[str]:
    if done.games_played:
        yield (
            f"Played {counted(done.games_played, 'game')} ({counted(done.moves, 'move')}) "
            f"in {seconds:.1f} s: {decimal(done.bytes)} in {folder}."
        )
    elif done.games_planned == 0 and study.games:
        yield f"Nothing to play: {folder} already holds all {done.games_asked:,} games."
    if done.games_played and not done.moves:
        yield (
            "No move was made in any game. If this is your own strategy, note that returning None "
            "ends the game."
        )
    if done.postmortems:
        yield f"Examined {counted(done.postmortems, 'lost game')}."
    if done.ended_by == "precise":
        yield "Every win rate is as precise as was asked for, so there is nothing more to play."
    elif done.ended_by == "size":
        yield (
            f"The size limit of {decimal(int(study.max_bytes))} allows no more games in {folder}, "
            f"even with every move row dropped. To play more, raise {argument('max_size')}."
        )
    elif done.ended_by == "time" and not (done.games_played or done.postmortems):
        yield (
            "The time ran out before any game was finished. Allow more time: starting takes a few "
            "seconds, or up to a minute if there is code to compile."
        )
    elif done.ended_by == "time":
        yield "The time ran out before every game was played. Run it again to continue."
