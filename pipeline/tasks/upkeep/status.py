"""`pipeline.status`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from math import inf

from pipeline.store.damage import describe_faults
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder, Where
from pipeline.store.run_records import Run, last_refusal
from pipeline.store.shards import total_bytes
from pipeline.study.amounts import read_seconds
from pipeline.wording import argument


@dataclass(frozen=True)
class Status:
    """The last run, and the size of the store."""

    #: Whether the store has no known fault, and that run finished or is still going, stored
    #: something if it had work to do, started within `max_age`, and is the last that was tried.
    ok: bool
    run: int | None = None
    study: str | None = None
    status: str = "never run"
    started: str | None = None
    finished: str | None = None
    games_asked: int | None = None
    games_planned: int | None = None
    games_played: int | None = None
    moves: int | None = None
    bytes: int | None = None
    workers: int | None = None
    version: str | None = None
    postmortems: int | None = None
    error: str | None = None
    lost_games: int = 0  # games whose files are faulty
    stored_games: int = 0
    stored_bytes: int = 0
    ended_by: str | None = None
    files_checked: int | None = None
    files_damaged: int | None = None
    refused: str | None = None  # why a later run could not start
    warning: str | None = None  # about the store's faults
    reviews: int | None = None


def status(*, max_age: float | str | timedelta | None = None, data: Where = None) -> Status:
    """How the last run ended and whether the store has a known fault, as `thieves status` says."""
    allowed = inf if max_age is None else read_seconds(max_age, argument("max_age"))
    return status_of(Snapshot.take_any(Folder(data)), allowed)


def status_of(snapshot: Snapshot, max_age: float = inf) -> Status:
    refusal, faults = last_refusal(snapshot.place), snapshot.known_faults()
    faulty = dict(faults)
    store = Status(
        ok=False,
        lost_games=sum(s.games for s in snapshot.entries if s.kind == "games" and s.name in faulty),
        stored_games=sum(shard.games for shard in snapshot.shards),
        stored_bytes=total_bytes(snapshot.entries),
        refused=refusal and str(refusal),
        warning=describe_faults(snapshot.place, faults) if faults else None,
    )
    if not snapshot.runs:
        return store
    last = _run_to_report(snapshot.last_runs(len(snapshot.runs)), max_age)
    ok = _went_well(last) and seconds_since(last.started) <= max_age
    columns = {name: value for name, value in vars(last).items() if name in vars(store)}
    columns["error"] = last.failure
    return replace(store, ok=ok and not (refusal or faults), **columns)


def _went_well(run: Run) -> bool:
    return run.status in ("finished", "running") and not run.failure


def _run_to_report(runs: Sequence[Run], max_age: float) -> Run:
    """The last one, unless that would hide a study that went badly within `max_age`."""
    by_study = {run.study: run for run in runs if run.study}
    recent = (run for run in by_study.values() if seconds_since(run.started) <= max_age < inf)
    bad = (run for run in recent if not _went_well(run))
    return max(bad, key=lambda run: run.started, default=runs[-1])


def seconds_since(moment: str) -> float:
    return (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
