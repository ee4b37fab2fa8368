"""`pipeline.sync`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import pyarrow as pa

from pipeline._errors import StoreError
from pipeline._plurals import counted
from pipeline._store import (
    CATALOG,
    FORMAT,
    READERS_SECONDS,
    Bucket,
    BucketWriter,
    Coverage,
    Folder,
    Place,
    Run,
    Shard,
    ShardFiles,
    Survey,
    Writer,
    combined,
    is_address,
    is_store,
    joined_postmortems,
    json_content,
    open_writer,
    postmortem_files,
    read_postmortems,
    sound_content,
    survey_store,
    total_bytes,
    with_runs,
)
from pipeline._tasks.progress import Reporter
from pipeline._tasks.upkeep.merging import merge_shards, small_merges
from pipeline._tasks.upkeep.sync_imports import copy_imports
from sim import InputError
from sim._parsing import require_type


@dataclass(frozen=True)
class SyncResult:
    """What was copied. `ok` says whether the target now has all that the source has."""

    ok: bool
    games: int
    bytes: int
    postmortems: int
    skipped: list[str]  # the source's files that are damaged, missing or cannot be used
    imported_games: int = 0


def sync(
    source: str | os.PathLike[str], target: str | os.PathLike[str], *, progress: bool = True
) -> SyncResult:
    """Copy the games, imports and post-mortems that `target` lacks, as `thieves sync` does.

    Each is a folder or an address like `s3://bucket/folder`. Nothing is deleted, no game is
    doubled, and the source is not changed. After an interruption, call it again to continue.
    """
    origin, destination = _place(source, "source"), _place(target, "target")
    reporter = Reporter(progress)
    origin.check()
    if not is_store(origin):
        raise InputError(
            f"There is no store at {origin}. The first argument must be the store to copy from."
        )
    if _real_name(origin) == _real_name(destination):
        raise InputError(f"The source and the target are both {origin}. Change one.")
    try:
        theirs = survey_store(origin)
        with _writing(destination, reporter) as writer:
            copier = _Copier(origin, theirs, destination, writer)
            games, size = copier.copy_games(reporter)
            postmortems = copier.copy_postmortems()
            imported, left = copy_imports(origin, destination)
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(
            "That was interrupted. What was copied is kept; run it again to continue."
        )
        raise
    skipped = copier.skipped + left
    return SyncResult(not skipped, games, size, postmortems, skipped, imported)


def _place(where: str | os.PathLike[str], name: str) -> Folder | Bucket:
    require_type(where, str | os.PathLike, name, "a folder, or an address like s3://bucket/folder")
    if not str(where).strip():
        raise InputError(f"The {name} is empty. Give a folder, or an address like s3://bucket/x.")
    return Bucket(str(where), name) if is_address(where) else Folder(where, name)


def _real_name(place: Folder | Bucket) -> str:
    return str(place.root.resolve() if isinstance(place, Folder) else place)


@contextmanager
def _writing(place: Folder | Bucket, reporter: Reporter) -> Iterator[Writer | BucketWriter]:
    if isinstance(place, Bucket):
        uploader = BucketWriter(place)
        yield uploader
        uploader.write_index()
    else:
        with open_writer(place, "sync") as writer:
            yield writer
            with suppress(StoreError):  # the target's own damage is for `verify` to report
                merge_shards(
                    writer, small_merges(writer.refresh().shards), READERS_SECONDS, reporter
                )


class _Copier:
    """The catalog and the runs are written first, since every shard refers to them."""

    def __init__(
        self, source: Place, theirs: Survey, target: Place, writer: Writer | BucketWriter
    ) -> None:
        self._source, self._target, self._writer = source, target, writer
        self._theirs, self._ours = theirs, writer.before
        catalog = self._ours.catalog
        self._keys = {
            key: catalog.learn(key, definition) or key
            for key, definition in self._theirs.catalog.definitions.items()
        }
        target.write(CATALOG, json_content(catalog.as_dict()))
        self._runs = _copy_runs(self._theirs.runs, self._ours.runs, target)
        covered = Coverage([*self._theirs.shards])
        unusable = (*self._theirs.lost, *self._theirs.left_out)
        self.skipped = [shard.name("games") for shard in unusable if covered.lacking(shard)]

    def copy_games(self, reporter: Reporter) -> tuple[int, int]:
        """Returns how many games and bytes were copied."""
        coverage = Coverage(self._ours.shards)
        pieces = [
            (shard, renamed.blank(seeds))
            for shard in self._theirs.shards
            for renamed in [self._renamed(shard)]
            for seeds in coverage.lacking(renamed)
        ]
        copied: list[Shard] = []
        if total := sum(blank.games for _, blank in pieces):
            with reporter.counting(
                f"Copying {counted(total, 'game')} to {self._target}.", total
            ) as advance:
                for shard, blank in pieces:
                    if files := self._files(shard, blank):
                        self._writer.add(files)
                        copied.append(files[0])
                    advance(blank.games)
        return sum(shard.games for shard in copied), total_bytes(copied)

    def _renamed(self, shard: Shard) -> Shard:
        rules_key, strategy_key = map(self._keys.__getitem__, shard.keys)
        return replace(shard, rules_key=rules_key, strategy_key=strategy_key)

    def _files(self, shard: Shard, blank: Shard) -> ShardFiles | None:
        """Games are copied even if their move rows cannot be, since those can be rebuilt."""
        found = {table: sound_content(self._source, shard, table) for table in shard.sizes}
        contents = {table: content for table, content in found.items() if content}
        self.skipped += (shard.name(table) for table in found if table not in contents)
        if "games" not in contents:
            return None
        shard = shard if "moves" in contents else shard.without_moves()
        if (shard.seeds, shard.format) == (blank.seeds, FORMAT) and not self._runs:
            return self._renamed(shard), contents
        identity = self._ours.catalog.identity(blank.keys)
        return combined(self._source, [shard], blank, identity, self._runs)

    def copy_postmortems(self) -> int:
        held, copied = postmortem_files(self._target), 0
        for their_keys, names in postmortem_files(self._source).items():
            if not set(their_keys) <= set(self._keys):
                self.skipped += names
                continue
            keys = self._keys[their_keys[0]], self._keys[their_keys[1]]
            parts = (read_postmortems(self._target, name) for name in held.get(keys, []))
            known = {key for rows in parts if rows for key in _seeds_and_runs(rows)}
            new = []
            for name in names:
                if (rows := read_postmortems(self._source, name)) is None:
                    self.skipped.append(name)
                else:
                    rows = with_runs(rows, self._runs)
                    new.append(rows.filter([key not in known for key in _seeds_and_runs(rows)]))
            if count := sum(map(len, new)):
                self._target.write(*joined_postmortems(keys, new))
                copied += count
        return copied


def _seeds_and_runs(rows: pa.Table) -> list[tuple[int, int]]:
    return list(zip(rows["seed"].to_pylist(), rows["run"].to_pylist(), strict=True))


def _copy_runs(theirs: Sequence[Run], ours: Sequence[Run], target: Place) -> Mapping[int, int]:
    """Copy the records of runs. Returns the new number of each run whose own was taken."""
    known = {(run.started, run.host, run.pid): run for run in ours}
    last, numbers = max((run.run for run in ours), default=0), {}
    for run in theirs:
        if copy := known.get((run.started, run.host, run.pid)):
            number = copy.run
        else:
            number = last = max(run.run, last + 1)
        if run.status == "running":
            run = replace(
                run, status="interrupted", error="It was still running when it was copied."
            )
        if not copy or (not copy.finished and (run.finished or run.status == "crashed")):
            replace(run, run=number, copied=copy.copied if copy else True).write(target)
        if number != run.run:
            numbers[run.run] = number
    return numbers
