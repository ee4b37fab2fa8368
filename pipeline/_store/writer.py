"""Writing to a store. A lock allows only one writer at a time."""

import os
import socket
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline._argument_names import argument
from pipeline._errors import StoreError
from pipeline._store.folder import (
    FORMAT,
    TABLES,
    Folder,
    read_json,
    reading,
    replace_file,
    write_file,
    write_json,
)
from pipeline._store.manifest import (
    Shard,
    append_shard,
    is_there,
    listed_shards,
    replace_lost,
    replace_shards,
    stored_and_lost,
)
from pipeline._store.postmortems import postmortem_path
from pipeline._store.runs import Run, now, read_runs
from pipeline._store.schema import empty_file
from pipeline._store.snapshot import Snapshot
from sim import Rules, Strategy


@contextmanager
def open_writer(folder: Folder, task: str = "run") -> Iterator["Writer"]:
    """Lock the store, creating it if needed. The system frees the lock if this process dies."""
    folder.check()
    try:
        folder.root.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.lock, blocking=False):
            process = f"process {os.getpid()} on {socket.gethostname()}, since {now()[:19]} UTC"
            with suppress(OSError):
                (folder.root / ".holder").write_text(
                    f"thieves {task} ({process})", encoding="utf-8"
                )
            yield Writer(folder)
    except Timeout:
        raise StoreError(
            f"{_holder(folder)} is writing to {folder}. Wait for it, "
            f"or use another {argument('data')} folder."
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise StoreError(
            f"Cannot write to {folder}: {cause}. Finished games are kept: "
            f"mend that, or choose another {argument('data')} folder, and run it again."
        ) from None


def _holder(folder: Folder) -> str:
    for run in read_runs(folder):
        if run.status == "running" and not run.has_died():
            return f"Run {run.run} (process {run.pid} on {run.host}, since {run.started[:19]} UTC)"
    with suppress(OSError, UnicodeError):
        return (folder.root / ".holder").read_text(encoding="utf-8") or "Another command"
    return "Another command"


class Writer:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        if not folder.marker.exists():
            write_json(folder.marker, {"format": FORMAT})
        folder.runs.mkdir(exist_ok=True)
        folder.staging.mkdir(exist_ok=True)
        self._finish_retiring()
        shards = self._settle()
        for run in read_runs(folder):
            if run.status == "running":  # we hold the lock, so that run must have crashed
                replace(run.tallied(shards), status="crashed").write(folder)
        self.before = Snapshot.take(folder)
        self._catalog = self.before.catalog

    def register(self, pairings: Iterable[tuple[Rules, Strategy]]) -> None:
        for rules, strategy in pairings:
            self._catalog.add(rules, strategy)
        self._catalog.write(self.folder)

    def begin(self, study: str | None, asked: int | None, planned: int | None, workers: int) -> Run:
        last = max([0, *(r.run for r in self.before.runs), *(s.run for s in self.before.shards)])
        run = Run.begin(last + 1, study, asked, planned, workers)
        run.write(self.folder)
        return run

    def blank_shard(self, run: Run, rules: Rules, strategy: Strategy, seeds: range) -> Shard:
        keys = self._catalog.rule_sets[rules], self._catalog.strategies[strategy]
        return Shard(*keys, seeds.start, len(seeds), run.run)

    def stage(self, shard: Shard, contents: Mapping[str, bytes]) -> None:
        """Write a remote worker's files to the staging folder, as a local worker does itself."""
        for table, content in contents.items():
            write_file(self.folder.staging / shard.staged_name(table), content)

    def add(self, shard: Shard) -> None:
        """Add to the store a shard whose files are in the staging folder."""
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

    def exchange(self, old: Collection[Shard], new: Collection[Shard], wait: float = 0) -> None:
        """Replace the `old` shards with the staged `new` ones, which hold the same games.

        Either may be empty. The new files are moved in first, while still unlisted. Then the
        manifest changes in one step. The old files are deleted `wait` seconds later, which lets
        running queries finish. A journal names both sets of files, so that after a crash the next
        writer can remove whichever are not listed.
        """
        folder = self.folder
        files = [str(p.relative_to(folder.root)) for s in (*old, *new) for p in s.paths(folder)]
        write_json(folder.retiring, files)
        for table in TABLES:
            if not folder.no_rows(table).exists():
                replace_file(folder.no_rows(table), empty_file(table))
        for shard in new:
            self._publish(shard)
        gone = {shard.file(folder, "games") for shard in old}
        kept = [shard for shard in listed_shards(folder) if shard.file(folder, "games") not in gone]
        replace_shards(folder, [*kept, *new])
        folder.next_edition()
        time.sleep(wait)
        self._finish_retiring()

    def set_aside(self, path: Path) -> None:
        """Move a damaged file out of the store's tables, keeping it for whoever wants to look."""
        if path.exists():
            name = "--".join(
                [now()[:19].replace(":", ""), *path.relative_to(self.folder.root).parts]
            )
            self.folder.set_aside.mkdir(exist_ok=True)
            path.replace(self.folder.set_aside / f"{name}.damaged")

    def finish(self, run: Run, status: str, error: str | None = None) -> Run:
        run = replace(run.tallied(self._settle()), status=status, finished=now(), error=error)
        run.write(self.folder)
        return run

    def _publish(self, shard: Shard) -> None:
        for table in TABLES:
            staged = self.folder.staging / shard.staged_name(table)
            if staged.exists():
                path = shard.path(self.folder, table)
                path.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(path)

    def _finish_retiring(self) -> None:
        folder = self.folder
        if folder.retiring.exists():
            folder.next_edition()
            listed = {path for shard in listed_shards(folder) for path in shard.paths(folder)}
            with reading(folder.retiring):
                named = {folder.root / name for name in read_json(folder.retiring)}
            for path in named - listed:
                path.unlink(missing_ok=True)
            folder.retiring.unlink()

    def _settle(self) -> list[Shard]:
        """Finish any interrupted `add`, and move shards with no `games` file to the lost list."""
        folder = self.folder
        for shard in listed_shards(folder):
            if not is_there(games := shard.file(folder, "games")):
                self._publish(shard)
                if not is_there(games):
                    self.set_aside(shard.path(folder, "moves"))
        for leftover in folder.staging.iterdir():
            with suppress(OSError):
                leftover.unlink()
        stored, lost = stored_and_lost(folder)
        replace_lost(folder, lost)
        replace_shards(folder, stored)
        return stored
