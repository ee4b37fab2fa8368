"""`pipeline.status`."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from math import inf

from pipeline._argument_names import argument
from pipeline._store import Folder, Snapshot, Where
from pipeline._study import read_seconds


@dataclass(frozen=True)
class Status:
    """The last run, with the columns of the view `runs`, and the size of the store."""

    ok: bool  # whether that run finished or is still going, and started within `max_age`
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
    lost_games: int = 0  # games whose files have disappeared
    stored_games: int = 0
    stored_bytes: int = 0


def status(*, max_age: float | str | timedelta | None = None, data: Where = None) -> Status:
    """How the last run ended, as `thieves status` says. It is not `ok` if older than `max_age`."""
    allowed = inf if max_age is None else read_seconds(max_age, argument("max_age"))
    snapshot = Snapshot.take(Folder(data))
    store = Status(
        ok=False,
        lost_games=snapshot.lost_games,
        stored_games=sum(shard.games for shard in snapshot.shards),
        stored_bytes=sum(sum(shard.sizes.values()) for shard in snapshot.shards),
    )
    if not snapshot.runs:
        return store
    last = snapshot.runs[-1]
    ok = last.status in ("finished", "running") and seconds_since(last.started) <= allowed
    return replace(store, ok=ok, **{k: v for k, v in vars(last).items() if k in vars(store)})


def seconds_since(moment: str) -> float:
    return (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()
