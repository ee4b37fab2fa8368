"""The manifest, `store.json`, which says what a store holds.

It lists every shard with the size and checksum of each file, the definitions of their keys, and the
runs. It has a checksum of its own, and is only ever replaced whole. So a reader needs no lock, and
sees the store either before a change or after it.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from pipeline.errors import StoreError
from pipeline.store.catalog import Catalog, Source
from pipeline.store.damage import (
    DAMAGED,
    MISSING,
    NOTES,
    UNIDENTIFIED,
    UNLISTED,
    Fault,
    check_file,
    describe_faults,
    noted_faults,
    still_listed,
)
from pipeline.store.places import (
    FORMAT,
    MANIFEST,
    Folder,
    Place,
    has_its_checksum,
    parsed_json,
    with_checksum,
)
from pipeline.store.run_records import Run, latest_run
from pipeline.store.shards import Shard, StoredFile, by_keys
from sim import Rules


@dataclass(frozen=True)
class Snapshot:
    """What a store holds at one moment. Taking it needs no lock and writes nothing."""

    place: Place
    entries: list[Shard] = field(default_factory=list)
    catalog: Catalog = field(default_factory=Catalog)
    runs: list[Run] = field(default_factory=list)
    #: Set if the manifest cannot be read. The snapshot is then empty.
    manifest_fault: Fault | None = None

    @classmethod
    def take(cls, place: Place) -> "Snapshot":
        """Raises `StoreError` if the manifest cannot be read."""
        if fault := (snapshot := cls.take_any(place)).manifest_fault:
            raise StoreError(describe_faults(place, [fault]))
        return snapshot

    @classmethod
    def take_any(cls, place: Place) -> "Snapshot":
        place.check()
        is_store = place.is_store()
        if snapshot := read_manifest(place):
            return snapshot.with_running_counted()
        if not is_store:
            return cls(place)
        from pipeline.store.rebuilding import is_earlier_format, rebuilt  # which needs PyArrow

        if is_earlier_format(place):
            found = rebuilt(place)
            # A writer may have converted the store meanwhile, and removed its old records.
            return (read_manifest(place) or found).with_running_counted()
        problem = DAMAGED if place.has(MANIFEST) else MISSING
        return cls(place, manifest_fault=Fault(MANIFEST, problem))

    @cached_property
    def shards(self) -> list[Shard]:
        """Those of the strategies' games."""
        return self.of_kind("games", imported=False)

    @cached_property
    def identified(self) -> list[Shard]:
        """The entries whose rule set and source are known, which is nearly always all of them."""
        return [shard for shard in self.entries if self.catalog.knows(shard.keys)]

    def of_kind(self, kind: str, imported: bool | None = None) -> list[Shard]:
        return [s for s in self.identified if s.kind == kind and imported in (None, s.imported)]

    @cached_property
    def by_pairing(self) -> dict[tuple[Rules, Source], list[Shard]]:
        """The shards of games, by rule set and source. Each list is sorted by seed."""
        groups = by_keys(self.of_kind("games")).items()
        return {self.catalog.pairing(keys): shards for keys, shards in groups}

    def near(self, deals: Iterable[tuple[Rules, range]]) -> "Snapshot":
        """A copy without the games that are far from these deals, so queries open fewer files."""
        wanted: dict[str | None, set[range]] = {}
        for rules, seeds in deals:
            wanted.setdefault(self.catalog.rule_sets.get(rules), set()).add(seeds)
        kept = [
            shard
            for shard in self.entries
            if shard.rules_key in wanted
            if shard.imported
            or shard.kind != "games"
            or any(map(shard.overlaps, wanted[shard.rules_key]))
        ]
        return replace(self, entries=kept)

    def last_runs(self, count: int) -> list[Run]:
        """The latest runs, oldest first. Copied runs count only in a store that has no others."""
        own = [run for run in self.runs if not run.copied]
        return (own or sorted(self.runs, key=lambda run: run.started))[-count:]

    def with_running_counted(self) -> "Snapshot":
        """A run's record has its counts only once it has ended, which it never does in a crash."""
        runs = [
            replace(run.tallied(self.entries), status="crashed" if run.has_died() else "running")
            if run.status == "running"
            else run
            for run in self.runs
        ]
        return replace(self, runs=runs)

    @cached_property
    def unusable(self) -> list[Fault]:
        """The files that spoil every figure, since the manifest cannot say what games they hold."""
        return [
            Fault(shard.name, DAMAGED if self.catalog.knows(shard.keys) else UNIDENTIFIED)
            for shard in self.entries
            if not (shard.is_counted and self.catalog.knows(shard.keys))
        ]

    def known_faults(self) -> list[Fault]:
        """The faults that have been noted, and those that show without reading any file."""
        if self.manifest_fault:
            return [self.manifest_fault]
        place, notes = self.place, dict(noted_faults(self.place))
        faults = {fault.name: fault for fault in self.unusable}
        for file in (file for shard in self.entries for file in shard.files.values()):
            noted = notes.pop(file.name, None)
            if noted not in (None, DAMAGED, MISSING, UNLISTED):
                faults[file.name] = Fault(file.name, str(noted))
            elif (noted or place.size(file.name) != file.size) and (f := check_file(place, file)):
                faults[file.name] = f
        spare = (name for name, noted in notes.items() if noted == UNLISTED and place.has(name))
        return without_retired(place, faults.values()) + [Fault(name, UNLISTED) for name in spare]

    def content(self) -> bytes:
        used = (key for shard in self.entries for key in shard.keys)
        return with_checksum(
            {
                "format": FORMAT,
                "definitions": self.catalog.only(used),
                "runs": [vars(run) for run in self.runs],
                "entries": [vars(shard) for shard in self.entries],
            }
        )


def read_manifest(place: Place, name: str = MANIFEST) -> Snapshot | None:
    """None if it is damaged or missing, or the store has an earlier format."""
    content = place.read(name) or b""
    if not has_its_checksum(content):
        return None
    record = parsed_json(content)
    entries = [
        Shard(**entry | {"files": {t: StoredFile(*file) for t, file in entry["files"].items()}})
        for entry in record["entries"]
    ]
    runs = [Run(**run) for run in record["runs"]]
    return Snapshot(place, entries, Catalog(record["definitions"]), runs)


def without_retired(place: Place, faults: Iterable[Fault]) -> list[Fault]:
    """Leave out the files that are missing because a writer has just replaced them."""
    found = list(faults)
    lost = set(still_listed(place, [name for name, problem in found if problem == MISSING]))
    return [fault for fault in found if fault.problem != MISSING or fault.name in lost]


def store_revision(folder: Folder) -> object:
    """A value that changes whenever a snapshot or its known faults would, for caches to key on."""
    stats = []
    for name in (MANIFEST, NOTES):
        with suppress(OSError):
            stat = (folder.root / name).stat()
            stats.append((stat.st_mtime_ns, stat.st_size, stat.st_ino))
    run = latest_run(folder)
    return stats, run and run.status == "running" and run.has_died()
