"""Working out what a store holds. The Parquet files are the truth, and its other files a cache.

Where the two disagree, a survey follows the Parquet files and notes a fault. It writes nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pipeline._store.catalog import Catalog
from pipeline._store.index import read_index
from pipeline._store.key_guessing import guess_definition
from pipeline._store.marker import stored_format
from pipeline._store.place import CATALOG, INDEX, LOST, MARKER, STAGING, TABLES, Place
from pipeline._store.records import json_content, parsed_json, retiring_names
from pipeline._store.runs import Run, read_run, run_name, run_numbers
from pipeline._store.shard_files import described, read_footer
from pipeline._store.shards import Coverage, Shard, by_keys

UNLISTED = "not in the index"
OVERLAPPING = "overlaps another file"
UNIDENTIFIED = "of an unknown rule set or strategy"


class Fault(NamedTuple):
    name: str  # of a file within the store
    problem: str
    shard: Shard | None = None

    @property
    def table(self) -> str:
        return self.name.partition("/")[0]


@dataclass
class Survey:
    shards: list[Shard] = field(default_factory=list)  # no two share a game
    lost: list[Shard] = field(default_factory=list)  # listed, but their `games` files have gone
    left_out: list[Shard] = field(default_factory=list)  # their files are there, but cannot be used
    catalog: Catalog = field(default_factory=Catalog)
    runs: list[Run] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    edition: object = None


def survey_store(place: Place) -> Survey:
    place.check()
    while True:  # again, if a writer removed files meanwhile
        found = _Surveyor(place).survey()
        if found.edition == place.edition():
            return found


class _Surveyor:
    """A writer records a thing before it adds the files, so we look at the files first."""

    def __init__(self, place: Place) -> None:
        self._place, self._found = place, Survey(edition=place.edition())
        self._retiring = retiring_names(place)
        self._present = {name for table in TABLES for name in place.names(table)}
        self._coverage = Coverage()

    def survey(self) -> Survey:
        found, place = self._found, self._place
        listed, lost = (self._entries(name) for name in (INDEX, LOST))
        self._choose_shards(listed, lost)
        self._identify()
        known = {shard.name("games"): shard for shard in (*lost, *listed)}.values()
        found.lost = [s for s in known if self._coverage.lacking(s) and self._is_gone(s, "games")]
        self._note_missing_and_spare_files(listed)
        self._read_runs()
        if (found.shards or place.has(MARKER)) and not stored_format(place):
            self._note_bad_record(MARKER)
        retiring = self._retiring | retiring_names(place)
        expected = {(name, problem) for name in retiring for problem in (UNLISTED, OVERLAPPING)}
        found.faults = [fault for fault in found.faults if fault[:2] not in expected]
        return found

    def _entries(self, name: str) -> list[Shard]:
        listing = read_index(self._place, name)
        if listing.is_damaged:
            self._note_bad_record(name)
        return listing.shards

    def _note_bad_record(self, name: str) -> None:
        self._found.faults.append(Fault(name, "damaged" if self._place.has(name) else "missing"))

    def _is_there(self, name: str) -> bool:
        return name in self._present or self._place.has(name)

    def _is_gone(self, shard: Shard, table: str) -> bool:
        """A file that is being moved in is seen either in the staging folder or in its place."""
        name, staged = shard.name(table), f"{STAGING}/{shard.staged_name(table)}"
        return not (name in self._present or self._place.has(staged) or self._place.has(name))

    def _choose_shards(self, listed: list[Shard], lost: list[Shard]) -> None:
        """Take the listed shards, and then, largest first, any others that overlap none."""
        entries = {shard.name("games"): shard for shard in listed}
        for name, shard in entries.items():
            if self._is_there(name) and self._fits(shard):
                self._take(shard)
        returned = {shard.name("games"): shard for shard in lost}
        unlisted = filter(None, map(Shard.named, sorted(self._present - set(entries))))
        for named in filter(self._fits, sorted(unlisted, key=lambda shard: -shard.games)):
            name = named.name("games")
            if entry := returned.get(name) or described(self._place, named):
                self._found.faults.append(Fault(name, UNLISTED, entry))
                self._take(entry)
            else:
                self._leave_out(named, "damaged")

    def _fits(self, shard: Shard) -> bool:
        if not (fits := self._coverage.lacking(shard) == [shard.seeds]):
            self._leave_out(shard, OVERLAPPING)
        return fits

    def _take(self, shard: Shard) -> None:
        self._found.shards.append(shard)
        self._coverage.add(shard)

    def _leave_out(self, shard: Shard, problem: str) -> None:
        self._found.left_out.append(shard)
        self._found.faults.append(Fault(shard.name("games"), problem, shard))

    def _identify(self) -> None:
        """Read the catalog, and fill its gaps from the files' footers or from the keys."""
        found, content = self._found, self._place.read(CATALOG)
        catalog = found.catalog = Catalog.parse(content or b"")
        is_sound = content is None or parsed_json(content) == parsed_json(
            json_content(catalog.as_dict())
        )
        known = len(catalog.definitions)
        for keys, shards in by_keys(found.shards).items():
            for key, part in zip(keys, ("rules", "strategy"), strict=True):
                if key not in catalog.definitions:
                    any(catalog.learn(key, d) for d in self._definitions(key, part, shards))
            if not all(key in catalog.definitions for key in keys):
                names = {shard.name("games") for shard in shards}
                found.shards = [shard for shard in found.shards if shard.keys != keys]
                found.faults = [fault for fault in found.faults if fault.name not in names]
                self._coverage = Coverage(found.shards)
                for shard in shards:
                    self._leave_out(shard, UNIDENTIFIED)
        if not is_sound or len(catalog.definitions) > known:
            self._note_bad_record(CATALOG)

    def _definitions(self, key: str, part: str, shards: list[Shard]) -> Iterator[object]:
        for shard in shards:
            if shard.format > 1:
                yield read_footer(self._place.read(shard.name("games")) or b"").get(part)
        yield guess_definition(key)

    def _note_missing_and_spare_files(self, listed: list[Shard]) -> None:
        found = self._found
        found.faults += (Fault(shard.name("games"), "missing", shard) for shard in found.lost)
        found.faults += (
            Fault(shard.name("moves"), "missing", shard)
            for shard in found.shards
            if "moves" in shard.sizes and self._is_gone(shard, "moves")
        )
        # A listed shard that is not among those found may be halfway through being moved in.
        expected = {name for shard in (*found.shards, *listed) for name in shard.names()}
        expected |= {s.name(table) for s in (*found.lost, *found.left_out) for table in TABLES}
        spare = (name for name in sorted(self._present - expected) if name.endswith(".parquet"))
        found.faults += (Fault(name, UNLISTED) for name in spare)

    def _read_runs(self) -> None:
        shards, place = self._found.shards, self._place
        for number in sorted({*run_numbers(place), *(shard.run for shard in shards)}):
            run = read_run(place, number)
            if run is None:
                self._note_bad_record(run_name(number))
                files = [shard.name("games") for shard in shards if shard.run == number]
                written = min(map(place.modified, files or [run_name(number)]))
                run = Run.unknown(number, written).tallied(shards)
            elif run.status == "running":
                run = replace(
                    run.tallied(shards), status="crashed" if run.has_died() else "running"
                )
            self._found.runs.append(run)
