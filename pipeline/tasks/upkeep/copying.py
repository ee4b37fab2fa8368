"""`pipeline.sync`, and copying into a store the games, post-mortems and reviews that it lacks."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pyarrow as pa

from pipeline.errors import StoreError
from pipeline.store.bucket import Bucket
from pipeline.store.damage import checked_content
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder, Place, is_address
from pipeline.store.rebuilding import rebuilt, spare_names
from pipeline.store.run_records import Run
from pipeline.store.shard_files import combined, examined_shard, read_rows, with_files, with_runs
from pipeline.store.shards import EXAMINATIONS, Coverage, Shard, ShardFiles, total_bytes
from pipeline.store.writer import READERS_SECONDS, Writer, open_writer
from pipeline.tasks.own_games.merging import Arrival, Merger
from pipeline.tasks.progress import Reporter
from pipeline.tasks.recorded_games import named_by_content, own_columns, shard_of_stored_rows
from pipeline.tasks.upkeep.checking import check_shards
from pipeline.tasks.upkeep.shrinking import merge_shards, small_merges
from pipeline.wording import counted
from sim import InputError
from sim.parsing.values import require_type

#: Two examinations of a game are the same if they agree in these columns.
_SAME = {"postmortems": ("budget", "conflicts", "positions"), "reviews": ()}


class Copier:
    """`faulty` has the target's shards that are to be replaced where the source has their games."""

    def __init__(self, source: Snapshot, writer: Writer, faulty: Sequence[Shard] = ()) -> None:
        self._source, self._writer = source, writer
        #: Those of them that have not been replaced.
        self.faulty = list(faulty)
        definitions = source.catalog.definitions.items()
        self._keys = {key: writer.catalog.learn(key, definition) for key, definition in definitions}
        new_runs, self._run_numbers = _runs_to_copy(source.runs, writer.store.runs)
        if new_runs:
            writer.commit(runs=new_runs)
        #: How many `games`, `imported_games`, `postmortems`, `reviews` and `bytes` have been
        #: copied.
        self.copied: Counter[str] = Counter()
        #: The source's files that could not be copied.
        self.skipped: list[str] = []
        #: The key of the import and the id of each game of which the source has only the beginning.
        self._outgrown: set[tuple[str, str]] = set()

    def copy(self, advance: Callable[[int], None] = lambda games: None) -> None:
        for kind in ("games", *EXAMINATIONS):
            groups: dict[str, list[Shard]] = {}
            for shard in self._source.of_kind(kind):
                groups.setdefault(self._group_of(self._renamed(shard)), []).append(shard)
            ours = self._writer.store.entries
            held: dict[str, list[Shard]] = {}
            for shard in (shard for shard in ours if shard.kind == kind):
                held.setdefault(self._group_of(shard), []).append(shard)
            for group, shards in groups.items():
                self._copy_group(shards, held.get(group, []), advance)
            self._writer.flush()

    @staticmethod
    def _group_of(shard: Shard) -> str:
        """An id names one game of a whole import, and a seed one game of a pairing."""
        is_whole_import = shard.imported and shard.kind == "games"
        return shard.source_key if is_whole_import else "/".join(shard.keys)

    def _renamed(self, shard: Shard) -> Shard:
        rules_key, source_key = map(self._keys.__getitem__, shard.keys)
        return replace(shard, rules_key=rules_key, source_key=source_key)

    def _copy_group(
        self, theirs: list[Shard], ours: list[Shard], advance: Callable[[int], None]
    ) -> None:
        writer, first = self._writer, theirs[0]
        replaced = [s for s in ours if s in self.faulty and self._can_replace(s, theirs)]
        held = [shard for shard in ours if shard not in replaced]

        def tallied(pieces: Iterable[ShardFiles]) -> Iterator[ShardFiles]:
            for shard, contents in pieces:
                yield shard, contents
                kind = shard.schema_name("games") if shard.kind == "games" else shard.kind
                self.copied.update({kind: shard.games, "bytes": total_bytes([shard])})
                advance(shard.games * (shard.kind == "games"))

        for name in (name for shard in replaced for name in shard.names):
            writer.set_aside(name)
        # The old shards must go in the very commit that adds the new ones.
        if first.imported and first.kind == "games":
            with Merger(writer, held) as merger:
                for files in tallied(self._imported_games(theirs, held, merger)):
                    merger.stage(files)
                merger.commit(replaced)
        else:
            sound = [shard for shard in held if shard not in self.faulty]
            is_games = first.kind == "games"
            pieces = self._games(theirs, held) if is_games else self._examinations(theirs, sound)
            if replaced:
                writer.commit([*map(writer.stage, tallied(pieces))], replaced)
            else:
                for files in tallied(pieces):
                    writer.add(files)
        self.faulty = [shard for shard in self.faulty if shard not in replaced]

    def _can_replace(self, faulty: Shard, theirs: list[Shard]) -> bool:
        if faulty.kind != "games":
            return not check_shards(self._source.place, theirs)
        near = [s.without_moves() for s in theirs if s.overlaps(faulty.seeds) and s.is_counted]
        if check_shards(self._source.place, near):
            return False
        # An import's faulty shard may have lost the record of its rule set.
        copies = (replace(shard, rules_key=faulty.rules_key) for shard in map(self._renamed, near))
        return not Coverage(copies).lacking(faulty)

    def _games(self, theirs: list[Shard], held: list[Shard]) -> Iterator[ShardFiles]:
        coverage, catalog = Coverage(held), self._writer.catalog
        for listed in theirs:
            lacking = coverage.lacking(self._renamed(listed))
            if not (lacking and (files := self._sound_files(listed))):
                continue
            shard, contents = files
            for seeds in lacking:
                coverage.add(blank := self._renamed(shard).blank(seeds))
                if seeds == shard.seeds and not (shard.is_outdated or self._run_numbers):
                    yield with_files(self._renamed(shard), contents)
                else:
                    identity = catalog.identity(blank.keys)
                    yield combined(self._source.place, [shard], blank, identity, self._run_numbers)

    def _sound_files(self, shard: Shard) -> ShardFiles | None:
        """Games are copied even if their move rows cannot be, since those can be rebuilt."""
        contents = {}
        for table, file in shard.files.items():
            try:
                contents[table] = checked_content(self._source.place, file)
            except StoreError:
                self.skipped.append(file.name)
        if shard.kind not in contents or not shard.is_counted:
            return None
        is_whole = len(contents) == len(shard.files)
        return shard if is_whole or shard.imported else shard.without_moves(), contents

    def _imported_games(
        self, theirs: list[Shard], held: list[Shard], merger: Merger
    ) -> Iterator[ShardFiles]:
        copies = {shard.first_seed for shard in held}
        if not (new := [shard for shard in theirs if shard.first_seed not in copies]):
            return
        if any(shard in self.faulty for shard in held):  # so its ids are not known
            self.skipped += (shard.name for shard in new)
            return
        catalog = self._writer.catalog
        for listed, contents in filter(None, map(self._sound_files, new)):
            shard = self._renamed(listed)
            rules, identity = catalog.pairing(shard.keys)[0], catalog.identity(shard.keys)
            rows = read_rows(self._source.place, listed, "games", own_columns(listed))
            arrivals = merger.admit(rules, rows)
            shorter = rows.filter([arrival == Arrival.SHORTER for arrival in arrivals])
            self._outgrown.update((shard.source_key, game) for game in shorter["id"].to_pylist())
            if Arrival.DIFFERENT in arrivals:
                self.skipped.append(
                    f"{listed.name} (both stores imported different games under one of its ids; "
                    "remove that import from one of them)"
                )
            is_new = [arrival.is_kept for arrival in arrivals]
            if all(is_new) and len(contents) == len(shard.files) and not shard.is_outdated:
                yield with_files(shard, contents)
            elif len(rows := rows.filter(is_new)):
                blank = shard if all(is_new) else named_by_content(shard, [rows])
                yield shard_of_stored_rows(rules, blank, rows, identity, listed)

    def _examinations(self, theirs: list[Shard], held: list[Shard]) -> Iterator[ShardFiles]:
        like, kind = self._renamed(theirs[0]), theirs[0].kind
        if like.imported and any(f"/{theirs[0].source_key}/" in name for name in self.skipped):
            return  # their ids may stand for other games here

        def keys(rows: pa.Table) -> Iterable[tuple[object, ...]]:
            columns = rows.select([like.game_column, *_SAME[kind]]).to_pydict()
            return zip(*columns.values(), strict=True)

        known = {k for s in held for k in keys(read_rows(self._writer.place, s, kind))}

        def is_new(key: tuple[object, ...]) -> bool:
            return key not in known and (like.source_key, key[0]) not in self._outgrown

        parts = []
        for shard, _ in filter(None, map(self._sound_files, theirs)):
            rows = read_rows(self._source.place, shard, kind)
            parts.append(rows.filter(list(map(is_new, keys(rows)))))
            known.update(keys(rows))
        if sum(map(len, parts)):
            rows = with_runs(pa.concat_tables(parts), self._run_numbers)
            yield examined_shard(like, kind, rows, self._writer.catalog.identity(like.keys))


def _runs_to_copy(
    theirs: Sequence[Run], ours: Sequence[Run]
) -> tuple[list[Run], Mapping[int, int]]:
    """The records to write, and the new number of each run whose own was taken."""
    known = {(run.started, run.host, run.pid): run for run in ours}
    last, records, numbers = max((run.run for run in ours), default=0), [], {}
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
            records.append(replace(run, run=number, copied=copy.copied if copy else True))
        if number != run.run:
            numbers[run.run] = number
    return records, numbers


@dataclass(frozen=True)
class SyncResult:
    """What was copied. `ok` says whether the target now has a sound copy of everything."""

    ok: bool
    games: int
    bytes: int
    postmortems: int
    skipped: list[str]  # the files of either store that are damaged, missing or cannot be used
    imported_games: int = 0
    reviews: int = 0


def sync(
    source: str | os.PathLike[str], target: str | os.PathLike[str], *, progress: bool = True
) -> SyncResult:
    """Copy the games, imports, post-mortems and reviews that `target` lacks, as `sync` does.

    Each is a folder or an address like `s3://bucket/folder`. The target's files are checked,
    and faulty ones are copied again. No game is deleted or doubled. After an interruption, call it
    again to continue.
    """
    origin, destination = _place(source, "source"), _place(target, "target")
    reporter = Reporter(progress)
    origin.check()
    if not origin.is_store():
        raise InputError(
            f"There is no store at {origin}. The first argument must be the store to copy from."
        )
    if _real_name(origin) == _real_name(destination):
        raise InputError(f"The source and the target are both {origin}. Change one.")
    try:
        theirs = Snapshot.take_any(origin)
        if fault := Snapshot.take_any(destination).manifest_fault:
            reporter.say(f"Warning: {destination}/{fault.name} is {fault.problem}. Rebuilding it.")
        with open_writer(destination, "sync") as writer:
            result = _copy(theirs, writer, reporter)
            if isinstance(destination, Folder):
                with suppress(StoreError):  # a faulty file, which is in the result
                    merge_shards(
                        writer, small_merges(writer.store.identified), READERS_SECONDS, reporter
                    )
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(
            "That was interrupted. What was copied is kept; run it again to continue."
        )
        raise
    return result


def _copy(theirs: Snapshot, writer: Writer, reporter: Reporter) -> SyncResult:
    origin, target, ours = theirs.place, writer.place, writer.store
    with reporter.counting(f"Checking {target}.", len(ours.entries), unit="shards") as advance:
        faults = dict(check_shards(target, ours.entries, lambda: advance(1)) + ours.known_faults())
    if faults:
        reporter.say(f"Warning: {target} has {counted(len(faults), 'faulty file')}, to copy again.")
    faulty = [shard for shard in ours.entries if not faults.keys().isdisjoint(shard.names)]
    listed = rebuilt(origin) if theirs.manifest_fault else theirs
    copier = Copier(listed, writer, faulty)
    sound = (shard for shard in ours.of_kind("games") if shard not in faulty)
    lacking = sum(s.games for s in listed.of_kind("games")) - sum(s.games for s in sound)
    with reporter.counting(f"Copying what {target} lacks.", lacking) as advance:
        copier.copy(advance)
    skipped = [*(name for name, _ in theirs.known_faults()), *copier.skipped]
    if isinstance(origin, Folder):  # a bucket's unlisted files are left from an interrupted sync
        skipped += spare_names(origin)
    skipped += (f"{target}/{n}" for shard in copier.faulty for n in shard.names if n in faults)
    counts = ("games", "bytes", "postmortems", "imported_games", "reviews")
    copied = {name: copier.copied[name] for name in counts}
    return SyncResult(ok=not skipped, skipped=[*dict.fromkeys(skipped)], **copied)


def _place(where: str | os.PathLike[str], name: str) -> Place:
    require_type(where, str | os.PathLike, name, "a folder, or an address like s3://bucket/folder")
    if not str(where).strip():
        raise InputError(f"The {name} is empty. Give a folder, or an address like s3://bucket/x.")
    return Bucket(str(where), name) if is_address(where) else Folder(where, name)


def _real_name(place: Place) -> str:
    return str(place.root.resolve() if isinstance(place, Folder) else place)
