"""Writing to a store. Every change is one `Writer.commit`, which a crash leaves done or undone."""

import errno
import os
import socket
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from filelock import FileLock, Timeout

from pipeline import clock
from pipeline.errors import StoreError
from pipeline.store.catalog import by_section
from pipeline.store.damage import forget_faults
from pipeline.store.manifest import read_manifest
from pipeline.store.places import (
    CATALOG,
    LAST_MANIFEST,
    MANIFEST,
    STAGING,
    TABLE_FOLDERS,
    Folder,
    Place,
    json_content,
    make_folder,
    staged_name,
)
from pipeline.store.rebuilding import EARLIER_RECORDS, JOURNAL, journal_names, rebuilt
from pipeline.store.run_records import Run, forget_refusal, latest_run, now, run_name
from pipeline.store.shards import Shard, ShardFiles
from pipeline.wording import argument

#: How long queries that are under way get to finish before their files are deleted.
READERS_SECONDS = 3
SET_ASIDE = "damaged"
#: A commit rewrites the whole manifest, so shards that come quickly are committed several at once,
#: to keep commits within this share of the time.
_COMMIT_SHARE = 0.02


@contextmanager
def open_writer(place: Place, task: str = "run") -> Iterator["Writer"]:
    """Whatever has been added is committed at the end of the `with` block, even after an error."""
    with locked(place, task):
        writer = Writer(place)
        try:
            yield writer
        except (Exception, KeyboardInterrupt):
            with suppress(OSError, StoreError):  # the first error is the one to report
                writer.close()
            raise
        writer.close()


class Writer:
    """Make one only while the store is `locked`. It first finishes what a crash left undone."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self._waiting: list[Shard] = []
        self._next_commit = 0.0
        place.check()
        listed = read_manifest(place)
        #: The store as of the last commit.
        self.store = listed or rebuilt(place)
        self.catalog = self.store.catalog
        self._finish_journal()
        self._empty_staging()
        # We hold the lock, so a run that seems to be going on must have crashed.
        crashed = [
            replace(run.tallied(self.store.entries), status="crashed")
            for run in self.store.runs
            if run.status == "running"
        ]
        if crashed or not listed:
            self.commit(runs=crashed, retire=[*filter(place.has, EARLIER_RECORDS)])
        self._copy_records(self.store.runs)

    def stage(self, files: ShardFiles) -> Shard:
        shard, contents = files
        for table, content in contents.items():
            self.place.stage(shard.files[table].name, content)
        return shard

    def add(self, files: ShardFiles) -> None:
        """Add a shard, now or with the next commit."""
        self._waiting.append(self.stage(files))
        if clock.now() >= self._next_commit:
            self.commit()

    def discard(self, names: Iterable[str]) -> None:
        """Delete staged files that are not to be added."""
        for name in names:
            self.place.remove(staged_name(name))

    def flush(self) -> None:
        if self._waiting:
            self.commit()

    def close(self) -> None:
        self.flush()
        self._empty_staging()
        with suppress(OSError):  # on a full disk
            if (content := self.store.content()) != self.place.read(LAST_MANIFEST):
                self.place.write(LAST_MANIFEST, content)

    def commit(
        self,
        add: Collection[Shard] = (),
        remove: Collection[Shard] = (),
        *,
        runs: Collection[Run] = (),
        retire: Collection[str] = (),
        wait: float = 0,
    ) -> None:
        """Add staged shards, remove others, and record runs, all in one step.

        The journal first names every file that is to come or go. The new files are moved in, the
        manifest is replaced, and `wait` seconds later the old files are deleted, along with those
        to `retire`. After a crash at any point, deleting the journal's files that the manifest does
        not list leaves the store as it was before the change, or as it is after.
        """
        place, started = self.place, clock.now()
        removed, new = {shard.name for shard in remove}, [*self._waiting, *add]
        removed |= {shard.name for shard in new}  # in case an interrupted commit is made again
        coming = [name for shard in new for name in shard.names]
        going = [*(name for shard in remove for name in shard.names), *retire]
        records = {run.run: run for run in (*self.store.runs, *runs)}
        after = replace(
            self.store,
            entries=[*(s for s in self.store.entries if s.name not in removed), *new],
            runs=[records[number] for number in sorted(records)],
        )
        if coming or going:
            place.write(JOURNAL, json_content([*coming, *going]))
        for name in coming:
            place.publish(name)
        place.write(MANIFEST, after.content())
        self.store, self._waiting = after, []
        self._copy_records(runs)
        self._next_commit = started + (clock.now() - started) / _COMMIT_SHARE
        if going:
            forget_faults(place, going)
            clock.sleep(wait)
        self._finish_journal()

    def begin(self, study: str | None, asked: int | None, planned: int | None, workers: int) -> Run:
        number = max((run.run for run in self.store.runs), default=0) + 1
        self.commit(runs=[run := Run.begin(number, study, asked, planned, workers)])
        forget_refusal(self.place)
        return run

    def finish(self, run: Run, status: str, error: str | None = None) -> Run:
        tallied = run.tallied([*self.store.entries, *self._waiting])
        self.commit(runs=[run := replace(tallied, status=status, error=error, finished=now())])
        forget_refusal(self.place)  # such as that of a run that found this one holding the lock
        return run

    def set_aside(self, name: str) -> None:
        """Keep a copy of a faulty file that is about to be replaced, for whoever wants to look."""
        with suppress(IsADirectoryError, PermissionError):
            if content := self.place.read(name):
                moment, path = now()[:19].replace(":", ""), name.replace("/", "--")[-200:]
                self.place.write(f"{SET_ASIDE}/{moment}--{path}.damaged", content)

    def _finish_journal(self) -> None:
        if names := journal_names(self.place):
            for name in names - {name for shard in self.store.entries for name in shard.names}:
                parts = name.split("/")
                if parts[0] in (*TABLE_FOLDERS, *EARLIER_RECORDS) and ".." not in parts:
                    self.place.remove(name)
            self.place.remove(JOURNAL)

    def _empty_staging(self) -> None:
        for name in list(self.place.names(STAGING)):
            with suppress(OSError):
                self.place.remove(name)

    def _copy_records(self, runs: Iterable[Run]) -> None:
        """The manifest's runs and definitions are also kept as files that people can read.

        They also serve to rebuild the manifest, and to see quickly whether a run is going on.
        """
        used = self.catalog.only(key for shard in self.store.entries for key in shard.keys)
        copies: dict[str, object] = {run_name(run.run): vars(run) for run in runs}
        for name, record in (copies | {CATALOG: by_section(used)}).items():
            if self.place.read(name) != (content := json_content(record)):
                self.place.write(name, content)


@contextmanager
def locked(place: Place, task: str) -> Iterator[None]:
    """Lock a folder, creating it if needed. The system frees a dead process's lock.

    In the `with` block, a failure to write becomes a `StoreError`. A bucket cannot be locked.
    """
    if not isinstance(place, Folder):
        yield
        return
    place.check()
    try:
        make_folder(place.staging)
        with FileLock(place.root / ".lock", blocking=False, fallback_to_soft=False):
            process = f"process {os.getpid()} on {socket.gethostname()}, since {now()[:19]} UTC"
            with suppress(OSError):
                (place.root / ".holder").write_text(f"thieves {task} ({process})", encoding="utf-8")
            yield
    except Timeout:
        raise StoreError(
            f"{_holder(place)} is writing to {place}. Wait for it, "
            f"or use another {argument('data')} folder."
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        remedy = f"Fix that, or choose another {argument('data')} folder, and run it again."
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            remedy = f"To make room, drop move rows: {place.command('prune', '--older-than', '0')}"
        raise StoreError(
            f"Cannot write to {place}: {cause}. Finished games are kept. {remedy}"
        ) from None


def _holder(folder: Folder) -> str:
    if (run := latest_run(folder)) and run.status == "running" and not run.has_died():
        return f"Run {run.run} (process {run.pid} on {run.host}, since {run.started[:19]} UTC)"
    return (folder.read(".holder") or b"Another command").decode(errors="replace")
