"""The record of each run."""

import os
import socket
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version

import psutil

from pipeline._store.folder import Folder, read_json, reading, write_json
from pipeline._store.manifest import Shard

_CLOCK_SLACK = 60  # seconds by which setting the clock may shift a process's start time


@dataclass(frozen=True)
class Run:
    run: int
    study: str | None
    status: str  # running, finished, interrupted, failed or crashed
    started: str
    finished: str | None
    games_asked: int | None  # this and the next are None if only a time limit ends the run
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

    def tallied(self, shards: Iterable[Shard]) -> "Run":
        """Return a copy whose counts are computed from the shards that this run wrote."""
        own = [shard for shard in shards if shard.run == self.run]
        return replace(
            self,
            games_played=sum(shard.games for shard in own),
            moves=sum(shard.moves for shard in own),
            bytes=sum(sum(shard.sizes.values()) for shard in own),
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

    def write(self, folder: Folder) -> None:
        write_json(folder.runs / f"{self.run:06}.json", vars(self))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def read_runs(folder: Folder, latest: int = 0) -> list[Run]:
    """All of them, or only the `latest` so many."""
    runs = []
    for path in sorted(folder.runs.glob("[0-9]*.json"))[-latest:]:
        with reading(path):
            runs.append(Run(**read_json(path)))
    return sorted(runs, key=lambda run: run.run)
