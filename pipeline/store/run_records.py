"""The record of each run, and the note of one that could not start."""

import os
import re
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

import psutil

from pipeline.errors import StoreError
from pipeline.store.places import Folder, Place, Where, json_content, parsed_json, write_file
from pipeline.store.shards import Shard, total_bytes
from sim import InputError

_CLOCK_SLACK = 60  # seconds by which setting the clock may shift a process's start time
_REFUSAL = ".refused.json"


@dataclass(frozen=True)
class Run:
    run: int
    study: str | None
    #: "running", "finished", "interrupted", "failed", "crashed", or "unknown" if it was lost.
    status: str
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
    postmortems: int = 0
    reviews: int = 0
    error: str | None = None  # why it failed
    #: What ended a finished run: "done", "precise", "time", "size" or "stopped".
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
        own = [shard for shard in shards if shard.run == self.run and shard.kind == "games"]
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

    @property
    def failure(self) -> str | None:
        """Its error, or else why it stored nothing although it had work to do."""
        if self.error or self.games_played or self.postmortems or self.reviews:
            return self.error
        return {
            "time": "It ran out of time before it finished any game.",
            "size": "It stored nothing, because the store has reached its size limit.",
        }.get(self.ended_by or "")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def run_name(number: int) -> str:
    return f"runs/{number:06}.json"


def run_numbers(place: Place) -> list[int]:
    matches = (re.fullmatch(r"runs/([0-9]{6,9})\.json", name) for name in place.names("runs"))
    return sorted(int(match[1]) for match in matches if match)


def latest_run(place: Place) -> Run | None:
    numbers = run_numbers(place)
    return read_run(place, numbers[-1]) if numbers else None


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


class Refusal(NamedTuple):
    time: str
    error: str

    def __str__(self) -> str:
        return f"A run could not start at {self.time[:19]} UTC: {self.error}"


def note_refusal(data: Where, error: str) -> None:
    """Nothing is written unless `data` is a store already. This needs no lock, and never fails.

    The note is written in place, so that on a full disk at least an empty one is left. A command
    that was typed at a terminal leaves no note, because its user has seen the error.
    """
    if os.isatty(0) and sys.stderr.isatty():
        return
    with suppress(InputError, StoreError, OSError):
        (folder := Folder(data)).check()
        if folder.is_store():
            write_file(folder.root / _REFUSAL, json_content(Refusal(now(), error)._asdict()))


def last_refusal(place: Place) -> Refusal | None:
    """None if a run has started or ended since."""
    with suppress(TypeError):
        return Refusal(**parsed_json(place.read(_REFUSAL)))
    with suppress(OSError):
        noted = datetime.fromtimestamp(place.modified(_REFUSAL), UTC).isoformat()
        return Refusal(noted, "The reason could not be written down. The disk may be full.")
    return None


def forget_refusal(place: Place) -> None:
    place.remove(_REFUSAL)
