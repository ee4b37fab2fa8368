"""Writing to a store. A writer first finishes what a crash left undone, and mends the records."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pipeline._store.catalog import Catalog
from pipeline._store.disk import make_folder, move_file, replace_file, write_file
from pipeline._store.folder import Folder
from pipeline._store.index import index_content, read_index
from pipeline._store.locking import locked
from pipeline._store.parquet import parquet_file
from pipeline._store.place import CATALOG, FORMAT, INDEX, LOST, MARKER, RETIRING, TABLES
from pipeline._store.records import json_content, retiring_names
from pipeline._store.refusals import forget_refusal
from pipeline._store.runs import Run, now, run_name
from pipeline._store.schema import SCHEMAS
from pipeline._store.shard_files import stage_files
from pipeline._store.shards import Coverage, Keys, Shard, ShardFiles
from pipeline._store.snapshot import Snapshot
from sim import Rules, Strategy

#: How long queries that are under way get to finish before their files are deleted.
READERS_SECONDS = 3


@contextmanager
def open_writer(folder: Folder, task: str = "run") -> Iterator["Writer"]:
    with locked(folder, task):
        yield Writer(folder)


class Writer:
    """Make one only while the store is `locked`."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._write_if_changed(MARKER, json_content({"format": FORMAT}))
        make_folder(folder.staging)
        #: The store as it was when the writer opened, or when `refresh` was last called.
        self.before = self._settle()
        for run in self.before.runs:
            if run.status in ("running", "crashed", "unknown"):
                # We hold the lock, so a run that seems to be going on must have crashed.
                ended = replace(run, status=run.status.replace("running", "crashed"))
                self._write_if_changed(run_name(run.run), json_content(vars(ended)))
        if any(run.status in ("running", "unknown") for run in self.before.runs):
            self.before = Snapshot.take(folder)

    @property
    def catalog(self) -> Catalog:
        return self.before.catalog

    def refresh(self) -> Snapshot:
        """Look at the store again. No job may be writing to the staging folder."""
        self.before = self._settle()
        return self.before

    def register(self, pairings: Iterable[tuple[Rules, Strategy]]) -> None:
        for rules, strategy in pairings:
            self.catalog.add(rules, strategy)
        self._write_if_changed(CATALOG, json_content(self.catalog.as_dict()))
        if self.before.left_out:  # their rule set or strategy may be known now
            self.refresh()

    def begin(self, study: str | None, asked: int | None, planned: int | None, workers: int) -> Run:
        earlier = [*(r.run for r in self.before.runs), *(shard.run for shard in self.before.lost)]
        run = Run.begin(max(earlier, default=0) + 1, study, asked, planned, workers)
        run.write(self.folder)
        forget_refusal(self.folder)
        return run

    def finish(self, run: Run, status: str, error: str | None = None) -> Run:
        run = replace(run.tallied(self.refresh().shards), status=status, error=error)
        run = replace(run, finished=now())
        run.write(self.folder)
        forget_refusal(self.folder)  # such as that of a run that found this one holding the lock
        return run

    def keys(self, rules: Rules, strategy: Strategy) -> Keys:
        return self.catalog.rule_sets[rules], self.catalog.strategies[strategy]

    def stage(self, files: ShardFiles) -> Shard:
        """Write a shard's files to the staging folder, unless a local worker has done so."""
        return stage_files(self.folder.staging, files)

    def add(self, files: ShardFiles) -> None:
        shard = self.stage(files)
        write_file(self.folder.root / INDEX, index_content([shard]), append=True)
        self._publish(shard)

    def discard(self, shard: Shard, tables: Iterable[str] = TABLES) -> None:
        """Delete staged files that are not to be added."""
        for table in tables:
            (self.folder.staging / shard.staged_name(table)).unlink(missing_ok=True)

    def exchange(
        self,
        old: Collection[Shard],
        new: Collection[Shard],
        wait: float = 0,
        retired: Collection[str] = (),
    ) -> None:
        """Replace the `old` shards with the staged `new` ones, and delete the `retired` files.

        The new files are moved in first, while still unlisted. Then the index changes in one step.
        The old files are deleted `wait` seconds later, which lets running queries finish. A journal
        names both sets of files, so that after a crash the next writer can delete the spare ones.
        """
        folder = self.folder
        names = [name for shard in (*old, *new) for name in shard.names()]
        folder.write(RETIRING, json_content([*names, *retired]))
        for table in TABLES:
            if not folder.no_rows(table).exists():
                replace_file(folder.no_rows(table), parquet_file(table, []))
        listed = {shard.name("games"): shard for shard in read_index(folder).shards}
        overwritten = {shard.name("games") for shard in new if self._staged(shard)} & set(listed)
        if overwritten:  # their old checksums must not outlive a crash
            folder.write(INDEX, index_content(s for n, s in listed.items() if n not in overwritten))
        for shard in new:
            self._publish(shard)
        gone = {shard.name("games") for shard in old}
        kept = [shard for name, shard in listed.items() if name not in gone]
        folder.write(INDEX, index_content([*kept, *new]))
        folder.next_edition()
        time.sleep(wait)
        self._finish_retiring([*kept, *new])

    def set_aside(self, name: str) -> None:
        """Move a faulty file out of the store's tables, keeping it for whoever wants to look."""
        if self.folder.has(name):
            move_file(self.folder.root / name, self._aside(name))

    def _aside(self, name: str) -> Path:
        moment = now()[:23].replace(":", "")
        return self.folder.set_aside / f"{moment}--{name.replace('/', '--')[-200:]}.damaged"

    def _staged(self, shard: Shard) -> dict[str, Path]:
        paths = {table: self.folder.staging / shard.staged_name(table) for table in TABLES}
        return {table: path for table, path in paths.items() if path.exists()}

    def _publish(self, shard: Shard) -> None:
        for table, staged in self._staged(shard).items():
            move_file(staged, shard.path(self.folder, table))

    def _write_if_changed(self, name: str, content: bytes) -> None:
        if (self.folder.read(name) or b"") != content:
            self.folder.write(name, content)

    def _finish_retiring(self, stored: Collection[Shard]) -> None:
        """Delete the journal's files, except those that are stored or hold games that are not."""
        folder = self.folder
        if not folder.has(RETIRING):
            return
        folder.next_edition()
        coverage = Coverage(stored)
        ours = {name for table in SCHEMAS for name in folder.names(table)}
        for name in retiring_names(folder) & ours - {n for shard in stored for n in shard.names()}:
            if not ((shard := Shard.named(name)) and coverage.lacking(shard)):
                (folder.root / name).unlink()
        (folder.root / RETIRING).unlink()

    def _settle(self) -> Snapshot:
        """Finish any interrupted change, and bring the index and catalog in line with the files."""
        folder = self.folder
        if any(folder.staging.iterdir()):
            for shard in read_index(folder).shards:
                if not folder.has(shard.name("games")):
                    self._publish(shard)
            for leftover in folder.staging.iterdir():
                with suppress(OSError):
                    leftover.unlink()
        found = Snapshot.take(folder)
        for fault in found.faults:
            if fault.table not in TABLES and (content := folder.read(fault.name)):
                replace_file(self._aside(fault.name), content)  # a record that is to be rewritten
        if found.catalog.definitions or folder.has(CATALOG):
            self._write_if_changed(CATALOG, json_content(found.catalog.as_dict()))
        self._write_if_changed(LOST, index_content(found.lost))
        self._write_if_changed(INDEX, index_content(found.shards))
        if not (found.faults or folder.has(RETIRING)):
            return found
        self._finish_retiring(found.shards)
        return Snapshot.take(folder)
