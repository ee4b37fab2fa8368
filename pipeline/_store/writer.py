"""The one writer of a store."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from filelock import FileLock, Timeout

from pipeline._errors import StoreError
from pipeline._store.folder import FORMAT, TABLES, Folder, write_file, write_json
from pipeline._store.manifest import Shard, append_shard, listed_shards, replace_shards
from pipeline._store.postmortems import postmortem_path
from pipeline._store.runs import Run, now, read_runs
from pipeline._store.snapshot import Snapshot
from sim import Rules, Strategy


@contextmanager
def open_writer(folder: Folder) -> Iterator["Writer"]:
    """Hold the store, making it if need be. The system frees the lock if this process dies."""
    folder.check()
    try:
        folder.root.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.lock, blocking=False):
            yield Writer(folder)
    except Timeout:
        raise StoreError(
            f"{_holder(folder)} is writing to {folder}. Wait for it, or use another --data folder."
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise StoreError(
            f"Cannot write to {folder}: {cause}. Finished games are kept: "
            "mend that, or choose another --data folder, and run the same command again."
        ) from None


def _holder(folder: Folder) -> str:
    for run in read_runs(folder):
        if run.status == "running" and not run.has_died():
            return f"Run {run.run} (process {run.pid} on {run.host}, since {run.started[:19]} UTC)"
    return "Another run"


class Writer:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        if not folder.marker.exists():
            write_json(folder.marker, {"format": FORMAT})
        folder.runs.mkdir(exist_ok=True)
        folder.staging.mkdir(exist_ok=True)
        shards = self._settle()
        for run in read_runs(folder):
            if run.status == "running":  # yet it does not hold the lock
                replace(run.tallied(shards), status="crashed").write(folder)
        self.before = Snapshot.take(folder)
        self._catalog = self.before.catalog

    def register(self, pairings: Iterable[tuple[Rules, Strategy]]) -> None:
        for rules, strategy in pairings:
            self._catalog.add(rules, strategy)
        self._catalog.write(self.folder)

    def begin(self, study: str | None, asked: int, planned: int, workers: int) -> Run:
        last = max([0, *(r.run for r in self.before.runs), *(s.run for s in self.before.shards)])
        run = Run.begin(last + 1, study, asked, planned, workers)
        run.write(self.folder)
        return run

    def blank_shard(self, run: Run, rules: Rules, strategy: Strategy, seeds: range) -> Shard:
        keys = self._catalog.rule_sets[rules], self._catalog.strategies[strategy]
        return Shard(*keys, seeds.start, len(seeds), run.run)

    def add(self, shard: Shard) -> None:
        """Take in a shard whose files are in the staging folder."""
        append_shard(self.folder, shard)
        self._publish(shard)

    def add_postmortems(
        self, run: Run, rules: Rules, strategy: Strategy, first_seed: int, content: bytes
    ) -> None:
        keys = self._catalog.rule_sets[rules], self._catalog.strategies[strategy]
        path = postmortem_path(self.folder, keys, first_seed, run.run)
        staged = self.folder.staging / path.name
        write_file(staged, content)
        path.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(path)

    def finish(self, run: Run, status: str) -> Run:
        run = replace(run.tallied(self._settle()), status=status, finished=now())
        run.write(self.folder)
        return run

    def _publish(self, shard: Shard) -> None:
        for table in TABLES:
            staged = self.folder.staging / shard.staged_name(table)
            if staged.exists():
                path = shard.path(self.folder, table)
                path.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(path)

    def _settle(self) -> list[Shard]:
        """Complete an `add` that was cut short, and forget shards whose games were deleted."""
        kept = []
        for shard in listed_shards(self.folder):
            games = shard.path(self.folder, "games")
            if not games.exists():
                self._publish(shard)
            if games.exists():
                kept.append(shard)
            else:
                shard.path(self.folder, "moves").unlink(missing_ok=True)
        for leftover in self.folder.staging.iterdir():
            with suppress(OSError):
                leftover.unlink()
        replace_shards(self.folder, kept)
        return kept
