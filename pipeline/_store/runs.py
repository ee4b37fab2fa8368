"""The record of each run."""

import os
import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version

import psutil

from pipeline._store.place import Place
from pipeline._store.records import json_content, parsed_json
from pipeline._store.shards import Shard, total_bytes

_CLOCK_SLACK = 60  # seconds by which setting the clock may shift a process's start time


@dataclass(frozen=True)
class Run:
    run: int
    study: str | None
    status: (
        str  # running, finished, interrupted, failed, crashed, or unknown if its record was lost
    )
    started: str
    finished: str | None
    games_asked: int | None  # this and the next are None if a time or a precision sets them
    games_planned: int | None  # the requested games that the store lacked
    games_played: int
    moves: int
    bytes: int
    workers: int
    version: str
    host: str
    pid: int
    postmortems: int = 0  # lost games examined
    error: str | None = None  # why it failed
    #: What ended a finished run: "done", "precise", "time" or "size". See docs/tables.md.
    ended_by: str | None = None
    files_checked: int | None = None  # None unless it checked a share of the store
    files_damaged: int = 0  # found by that check
    copied: bool = False  # whether `sync` brought it from another store

    @classmethod
    def begin(
        cls, number: int, study: str | None, asked: int | None, planned: int | None, workers: int
    ) -> "Run":
        return cls(
            run=number,
            study=study,
            status="running",
            started=now(),
            finished=None,
            games_asked=asked,
            games_planned=planned,
            games_played=0,
            moves=0,
            bytes=0,
            workers=workers,
            version=version("thieves-lab"),
            host=socket.gethostname(),
            pid=os.getpid(),
        )

    @classmethod
    def unknown(cls, number: int, written: float) -> "Run":
        """A stand-in for a lost record. `written` is the time of the run's first file."""
        started = datetime.fromtimestamp(written, UTC).isoformat(timespec="milliseconds")
        return cls(number, None, "unknown", started, None, None, None, 0, 0, 0, 0, "", "", 0)

    def tallied(self, shards: Iterable[Shard]) -> "Run":
        """Return a copy whose counts are computed from the shards that this run wrote."""
        own = [shard for shard in shards if shard.run == self.run]
        return replace(
            self,
            games_played=sum(shard.games for shard in own),
            moves=sum(shard.moves for shard in own),
            bytes=total_bytes(own),
        )

    def has_died(self) -> bool:
        """Whether its process is known to be gone. One on another host is taken to be alive."""
        if self.host != socket.gethostname():
            return False
        try:
            process = psutil.Process(self.pid)
            born = process.create_time() - _CLOCK_SLACK
            reused = born > datetime.fromisoformat(self.started).timestamp()
            return reused or process.status() == psutil.STATUS_ZOMBIE
        except psutil.Error as error:
            return isinstance(error, psutil.NoSuchProcess)

    def write(self, place: Place) -> None:
        place.write(run_name(self.run), json_content(vars(self)))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def run_name(number: int) -> str:
    return f"runs/{number:06}.json"


def run_numbers(place: Place) -> list[int]:
    matches = (re.fullmatch(r"runs/([0-9]{6,9})\.json", name) for name in place.names("runs"))
    return sorted(int(match[1]) for match in matches if match)


def read_run(place: Place, number: int) -> Run | None:
    """None if its record is missing or damaged."""
    try:
        run = Run(**parsed_json(place.read(run_name(number))))
        times = [
            datetime.fromisoformat(time) for time in (run.started, run.finished or run.started)
        ]
    except (ValueError, TypeError):
        return None
    return run if run.run == number and all(time.tzinfo for time in times) else None
