"""Running a study from a command, with its warnings, progress and closing words."""

import time
from collections.abc import Sequence
from math import inf

from rich.filesize import decimal

from pipeline._cli.options import Format
from pipeline._cli.output import print_object, print_records, print_table, say
from pipeline._cli.progress import show_progress
from pipeline._errors import RunError
from pipeline._percent import duration
from pipeline._run.estimate import Estimate, estimate, free_bytes, surely_fits
from pipeline._run.jobs import Pool
from pipeline._run.plan import missing_games
from pipeline._run.pools import open_pool
from pipeline._run.runner import Extent, run_study, wanted_games
from pipeline._store.folder import Folder
from pipeline._store.snapshot import Snapshot
from pipeline._study.study import Request, Study
from sim import InputError

_WHOLE_STUDY = Extent()
_SHORT_RUN_SECONDS = 60  # which would lose much of its time to a sample
_REMEDIES = "Ask for fewer deals, keep fewer moves (--keep-moves 1%), or make room (thieves prune)."


def play_missing(
    study: Study,
    folder: Folder,
    workers: int | None,
    scheduler: str | None = None,
    extent: Extent = _WHOLE_STUDY,
) -> list[Request]:
    """Returns the games that were wanted, stored before or not."""
    started, before = time.monotonic(), Snapshot.take(folder)
    try:
        with open_pool(workers, scheduler) as pool:
            if not any(
                run.status == "running" for run in before.runs
            ):  # else it is refused at once
                _check_room(_missing(study, extent, before), folder, pool, extent.seconds)
            left = extent._replace(seconds=extent.seconds - (time.monotonic() - started))
            done, wanted = run_study(study, folder, pool, left, show_progress)
    except KeyboardInterrupt:
        raise RunError(
            "The run was interrupted. Finished games are kept; run the same command to go on."
        ) from None
    if done.games_planned != 0:
        say(
            f"Played {done.games_played:,} games of {done.moves:,} moves in "
            f"{time.monotonic() - started:.1f} s: {decimal(done.bytes)} in {folder}."
        )
    elif study.games:
        say(f"Nothing to play: {folder} already holds all {done.games_asked:,} games.")
    if done.games_planned != 0 and not done.games_played:
        say("The time ran out before any game. A first start compiles for a minute: allow longer.")
    elif done.games_played < (done.games_planned or 0):
        say("The time ran out first. Run the same command to go on.")
    if done.games_played and not done.moves:
        say("No game has a move. A strategy that returns None gives the game up.")
    if done.postmortems:
        say(f"Examined {done.postmortems:,} lost games.")
    return wanted


def print_estimate(
    study: Study,
    folder: Folder,
    extent: Extent,
    workers: int | None,
    scheduler: str | None,
    form: Format,
) -> None:
    missing = _missing(study, extent, Snapshot.take(folder))
    with open_pool(workers, scheduler) as pool:
        found = estimate(missing, pool, extent.seconds)
    free = free_bytes(folder)
    record = found._asdict() | {
        "workers": pool.size,
        "free_bytes": free,
        "fits": found.bytes < free,
    }
    if form == Format.json:
        print_object(record)
    elif form == Format.csv:
        print_records([record], form)
    else:
        row = (
            f"{found.games:,}",
            duration(found.seconds),
            pool.size,
            *map(decimal, (found.bytes, free)),
        )
        print_table(["games to play", "time", "workers", "disk", "free disk"], [row])
        say("Estimated from a short sample, without post-mortems. Nothing was written.")
    if not record["fits"]:
        say(f"{_too_large(found, folder)} {_REMEDIES}")


def _missing(study: Study, extent: Extent, snapshot: Snapshot) -> list[Request]:
    return missing_games(wanted_games(study, extent, snapshot), snapshot)


def _check_room(missing: Sequence[Request], folder: Folder, pool: Pool, seconds: float) -> None:
    if seconds < _SHORT_RUN_SECONDS or surely_fits(missing, folder):
        return
    found = estimate(missing, pool, seconds)
    if found.bytes >= free_bytes(folder) and seconds == inf:
        raise InputError(f"{_too_large(found, folder)} {_REMEDIES}")
    if found.bytes >= free_bytes(folder):
        say(f"Warning: {_too_large(found, folder)} It will stop when little is left.")


def _too_large(found: Estimate, folder: Folder) -> str:
    return (
        f"This run would fill the disk: it needs about {decimal(found.bytes)}, and {folder} has "
        f"{decimal(free_bytes(folder))} free."
    )
