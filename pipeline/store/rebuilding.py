"""Working out a manifest from the Parquet files, which are the truth.

A writer does this when the manifest is damaged. It is also how a store of format 1 or 2 is opened,
since those have no manifest. Their records are used where they can be trusted: the index
`shards.jsonl`, the list `lost.jsonl` of missing shards, and each import's `batch.json`.
"""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from zlib_ng.zlib_ng import crc32

from pipeline.store.catalog import (
    SLUG_LENGTH,
    Catalog,
    Definition,
    Import,
    digest,
    rules_definition,
    slug,
    source_definition,
)
from pipeline.store.manifest import Snapshot, read_manifest
from pipeline.store.parquet import UNREADABLE, rows_in
from pipeline.store.places import (
    CATALOG,
    LAST_MANIFEST,
    MANIFEST,
    STAGING,
    TABLE_FOLDERS,
    Place,
    parsed_json,
)
from pipeline.store.run_records import Run, read_run, run_name, run_numbers
from pipeline.store.shard_files import read_footer, with_examined, with_totals
from pipeline.store.shards import (
    EVERY_GAME,
    EXAMINATIONS,
    Coverage,
    Keys,
    Shard,
    StoredFile,
    keeping_order,
)
from sim import InputError, Rules, Strategy
from sim.cards import BUILDS, SPACES
from sim.families import OPTIONS
from sim.rules import presets
from sim.strategies.registry import BUILT_INS

#: The journal, which names the files that a writer is adding or removing, or was when it crashed.
JOURNAL = ".retiring.json"
#: The records that formats 1 and 2 have in place of a manifest.
EARLIER_RECORDS = ("shards.jsonl", "lost.jsonl")
_KEY, _CHECKSUM = "[a-z0-9-]+", r"(?:-(?P<checksum>[0-9a-f]{8}))?\.parquet"
_TABLE = "(?P<table>games|moves|postmortems|reviews)"
_FILE_NAMES = (
    re.compile(
        rf"{_TABLE}/rules_key=(?P<rules>{_KEY})/strategy_key=(?P<source>{_KEY})/"
        rf"(?P<first>\d{{19}})-(?:(?P<games>[1-9]\d*)|run\d+){_CHECKSUM}"
    ),
    re.compile(
        rf"imported/(?P<source>{_KEY})/(?P<rules>{_KEY})/{_TABLE}"
        rf"(?:-(?P<first>\d{{19}})-(?P<games>\d+)|-(?P<part>\d{{5}}))?{_CHECKSUM}"
    ),
)
_CATALOG_ENTRY = re.compile(r'"([a-z0-9-]*[0-9a-f]{12})":\s*')
_LINE_CHECK = b',"check":'  # a line of format 2 ends with the CRC-32 of what comes before this
_UNKNOWN = -1  # a checksum that no file has
_CHANGES_PAST_THE_CUT = 2  # how many options are guessed that the key has no room to show
_WORDS = {"build": BUILDS, "spaces": SPACES}


def is_earlier_format(place: Place) -> bool:
    marker = parsed_json(place.read(MANIFEST))
    return marker in ({"format": 1}, {"format": 2}) or place.has(EARLIER_RECORDS[0])


def rebuilt(place: Place) -> Snapshot:
    finder, coverage, entries = _Finder(place), Coverage(), []
    checked, unchecked = finder.read_index()
    unlisted = finder.parquet_names() - {name for shard in checked for name in shard.names}
    unlisted -= finder.unfinished
    found = sorted(finder.shards_of(unlisted), key=lambda s: (not s.is_counted, -s.games))
    # A line with no checksum may be wrong, so it counts only for a shard that has left no file.
    checksums = {shard.files[shard.kind].checksum for shard in found}
    gone = [
        replace(shard, is_counted=False)
        for shard in unchecked
        if not place.has(shard.name) and shard.files["games"].checksum not in checksums
    ]
    is_there = {shard.name: place.has(shard.name) for shard in checked}
    first, last = ([s for s in checked if is_there[s.name] == there] for there in (True, False))
    # A `games` file that is gone leaves its `moves` file, whose description lacks the totals.
    described, uncounted = ([s for s in found if s.is_counted == is_so] for is_so in (True, False))
    if earlier := read_manifest(place, LAST_MANIFEST):
        last += earlier.of_kind("games")
        for key, definition in earlier.catalog.definitions.items():
            finder.catalog.learn(key, definition)
    for shard in map(finder.identified, (*first, *described, *last, *gone, *uncounted)):
        if shard.kind != "games":
            entries.append(shard)
        elif coverage.lacking(shard) == [shard.seeds]:
            entries.append(shard)
            coverage.add(shard)
    return Snapshot(place, entries, finder.catalog, finder.runs_of(entries))


def spare_names(place: Place) -> list[str]:
    """The Parquet files that are no part of a store with a sound manifest."""
    # In this order, no file is taken for a spare one because a writer is moving it in or out.
    names = _Finder(place).parquet_names() - journal_names(place)
    if not (snapshot := read_manifest(place)):
        return []
    names -= {name for shard in snapshot.entries for name in shard.names}
    return sorted(filter(place.has, names))


def spare_shards(place: Place, names: Iterable[str]) -> Snapshot:
    """The shards that can be read from these files. They may overlap."""
    finder = _Finder(place)
    shards = [finder.identified(shard) for shard in finder.shards_of(names) if shard.is_counted]
    return Snapshot(place, shards, finder.catalog, finder.runs_of(shards))


def journal_names(place: Place) -> set[str]:
    names = parsed_json(place.read(JOURNAL))
    return set(map(str, names)) if isinstance(names, list) else set()


class _Finder:
    def __init__(self, place: Place) -> None:
        self._place, self.catalog = place, Catalog()
        #: By name, the checksums that the records of an earlier format give.
        self._checksums: dict[str, int] = {}
        self.unfinished: set[str] = set()  # files of a shard that a crash left half stored
        self._index_lines: dict[str, Shard] = {}
        self._batches: dict[Keys, Keys] = {}  # the keys of each folder that has a `batch.json`
        # Each entry is read by itself, so that the sound ones in a damaged catalog are kept.
        text = (place.read(CATALOG) or b"").decode(errors="replace")
        for match in _CATALOG_ENTRY.finditer(text):
            with suppress(ValueError):
                self.catalog.learn(match[1], json.JSONDecoder().raw_decode(text, match.end())[0])

    def parquet_names(self) -> set[str]:
        names = (name for folder in TABLE_FOLDERS for name in self._place.names(folder))
        return {name for name in names if name.endswith(".parquet")}

    def read_index(self) -> tuple[list[Shard], list[Shard]]:
        """The shards in an earlier format's records: those with a sound checksum, and with none."""
        checked, unchecked = [], []
        lines = (
            line for n in EARLIER_RECORDS for line in (self._place.read(n) or b"").split(b"\n")
        )
        staged = set(self._place.names(STAGING))
        for line in lines:
            with suppress(ValueError, TypeError, LookupError, AttributeError):
                entry = json.loads(line)
                check, shard = entry.pop("check", None), _shard_of_line(entry)
                keys = ".".join(shard.keys)
                if f"{STAGING}/{shard.run}.{keys}.{shard.first_seed}.games" in staged:
                    self.unfinished.update(shard.names)
                elif check is None and _named(shard.name):
                    unchecked.append(shard)
                    self._index_lines[shard.name] = shard
                    self._checksums |= {file.name: file.checksum for file in shard.files.values()}
                elif check == crc32(line.rpartition(_LINE_CHECK)[0]):
                    checked.append(shard)
        for name in self._place.names("imported"):
            if name.endswith("/batch.json"):
                self._read_batch(name.removesuffix("/batch.json"))
        return checked, unchecked

    def _read_batch(self, folder: str) -> None:
        """The folder of an import of format 2 is named by a hash of its record."""
        record = parsed_json(self._place.read(f"{folder}/batch.json"))
        *_, source_key, folder_name = folder.split("/")
        if digest(record) == folder_name:
            with suppress(InputError):
                pairing = Rules(**record["rules"]), Import(record["name"])
                self._batches[folder_name, source_key] = self.catalog.add(*pairing)
            self._checksums |= {f"{folder}/{n}": c for n, c in record["checksums"].items()}

    def shards_of(self, names: Iterable[str]) -> Iterator[Shard]:
        """Read these files. A file that an earlier format's records list is expected too."""
        groups: dict[object, dict[str, re.Match[str]]] = {}
        recorded = (name for name in self._checksums if name.startswith("imported/"))
        for match in filter(None, map(_named, sorted({*names, *recorded}))):
            parts = match.groupdict()
            together = [parts.get(part) for part in ("rules", "source", "first", "games", "part")]
            key = match[0] if match["table"] in EXAMINATIONS else tuple(together)
            groups.setdefault(key, {})[match["table"]] = match
        return map(self._described, groups.values())

    def _described(self, matches: dict[str, re.Match[str]]) -> Shard:
        match, contents, files = next(iter(matches.values())), {}, {}
        for table, found in matches.items():
            contents[table], files[table] = self._read(found)
        shard = Shard(
            match["rules"],
            match["source"],
            int(match["first"] or 0),
            int(match["games"] or 1),
            imported=match[0].startswith("imported/"),
            files=files,
            format=min(read_footer(content).get("format", 1) for content in contents.values()),
        )
        if shard.kind != "games":
            return _with_examinations(shard, contents[shard.kind])
        if "games" not in files:
            files["games"] = StoredFile(shard.file_name("games", 0), 0, _UNKNOWN)
        if shard.imported and not match["first"]:
            shard = replace(shard, first_seed=abs(files["games"].checksum) << 24, format=2)
        line = self._index_lines.get(shard.name)
        if line and "moves" in line.files and "moves" not in files:
            files["moves"] = line.files["moves"]
        seconds = read_footer(contents.get("games", b"")).get("cpu_seconds")
        shard = replace(shard, cpu_seconds=line.cpu_seconds if line else seconds)
        return _with_games(shard, contents)

    def _read(self, match: re.Match[str]) -> tuple[bytes, StoredFile]:
        name, content = match[0], b""
        with suppress(OSError):
            content = self._place.read(name) or b""
        expected = int(match["checksum"], 16) if match["checksum"] else self._checksums.get(name)
        return content, StoredFile(
            name, len(content), crc32(content) if expected is None else expected
        )

    def identified(self, shard: Shard) -> Shard:
        """With the catalog's keys. Its gaps are filled from the files' footers or from the keys."""
        keys = list(self._batches.get(shard.keys, shard.keys))
        for number, part in enumerate(("rules", "strategy")):
            for definition in self._possible_definitions(shard, keys[number], part):
                keys[number] = self.catalog.learn(keys[number], definition)
                if keys[number] in self.catalog.definitions:
                    break
        return shard if shard.keys == tuple(keys) else replace(shard, **_key_fields(keys))

    def _possible_definitions(self, shard: Shard, key: str, part: str) -> Iterator[object]:
        if key not in self.catalog.definitions:
            for name in shard.names:
                with suppress(OSError):
                    yield read_footer(self._place.read(name) or b"").get(part)
            if not shard.imported:
                yield guess_definition(key)

    def runs_of(self, shards: list[Shard]) -> list[Run]:
        place, runs = self._place, []
        for number in sorted({*run_numbers(place), *(shard.run for shard in shards)} - {0}):
            if not (run := read_run(place, number)):
                names = [run_name(number), *(s.name for s in shards if s.run == number)]
                written = min(map(place.modified, filter(place.has, names)), default=0)
                run = Run.unknown(number, written).tallied(shards)
            runs.append(run)
        return runs


def _named(name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(name) for pattern in _FILE_NAMES)), None)


def _key_fields(keys: list[str]) -> dict[str, Any]:
    return {"rules_key": keys[0], "source_key": keys[1]}


def _shard_of_line(entry: dict[str, Any]) -> Shard:
    sizes, checksums, source = (entry.pop(key) for key in ("sizes", "checksums", "strategy_key"))
    folder = f"rules_key={entry['rules_key']}/strategy_key={source}"
    end = f"{entry['first_seed']:019}-{entry['games']}.parquet"
    files = {t: StoredFile(f"{t}/{folder}/{end}", sizes[t], int(checksums[t])) for t in sizes}
    entry.setdefault("format", 1)
    return Shard(**entry, source_key=source, files=files)


def _with_examinations(shard: Shard, content: bytes) -> Shard:
    try:
        return with_examined(shard, rows_in(content, shard.schema_name(shard.kind)))
    except UNREADABLE:
        return _marked_damaged(shard, shard.kind, content)


def _with_games(shard: Shard, contents: dict[str, bytes]) -> Shard:
    """Fill in the totals, and the share of games that have move rows."""
    content, moves = contents.get("games", b""), contents.get("moves", b"")
    keeps = read_footer(moves).get("keeps", EVERY_GAME) if "moves" in shard.files else 0
    shard = replace(shard, keeps=keeps)
    try:
        games = rows_in(content, shard.schema_name("games"))
        is_whole = shard.imported or games["seed"].to_pylist() == list(
            shard.seeds[: len(games) + 1]
        )
    except UNREADABLE:
        is_whole = False
    if not is_whole or crc32(content) != shard.files["games"].checksum:
        return replace(_marked_damaged(shard, "games", content), is_counted=False)
    if "moves" in shard.files and not read_footer(moves):
        try:
            kept = set(rows_in(moves, shard.schema_name("moves"))[shard.game_column].to_pylist())
        except UNREADABLE:
            return with_totals(_marked_damaged(shard, "moves", moves), games)
        if not shard.imported and crc32(moves) == shard.files["moves"].checksum:
            # The largest share that explains which games have no rows.
            played = (r["seed"] for r in games.select(["seed", "moves"]).to_pylist() if r["moves"])
            orders = (keeping_order(seed) for seed in played if seed not in kept)
            shard = replace(shard, keeps=min(orders, default=EVERY_GAME))
    return with_totals(shard, games)


def _marked_damaged(shard: Shard, table: str, content: bytes) -> Shard:
    """A file that cannot be read must fail its check, even if no record has its checksum."""
    file = shard.files[table]
    if file.checksum != crc32(content):
        return shard
    return replace(shard, files=shard.files | {table: file._replace(checksum=_UNKNOWN)})


# Working out a definition from its key alone, for a store of format 1 that has lost its catalog.
#
# Such a store's files have no description in their footers. But a key starts with up to 40
# characters of the label, and ends with a hash of the definition. So we try the labels that start
# that way, and the hash says which is right. This finds rule sets and built-in strategies, but not
# users' own.


@cache
def guess_definition(key: str) -> Definition | None:
    start = key.rpartition("-")[0]
    guesses = (guess for make in (_strategies, _rule_sets) for guess in make(start))
    return next((guess for guess in guesses if key.endswith(digest(guess))), None)


def _rule_sets(start: str) -> Iterator[Definition]:
    numbers = [*map(str, range(17)), "unlimited", *_numbers_in(start)]
    values = {
        name: _WORDS.get(name) or _values_like(option.default, numbers)
        for name, option in OPTIONS.items()
    }
    for label in _labels(start, presets(), values):
        with suppress(InputError):
            yield rules_definition(Rules.parse(label))


def _strategies(start: str) -> Iterator[Definition]:
    for name, built_in in BUILT_INS.items():
        values = {
            key: _values_like(parameter.default, _numbers_in(start))
            for key, parameter in built_in.parameters.items()
        }
        for label in _labels(start, [name], values):
            with suppress(InputError):
                yield from _as_in_each_release(Strategy.parse(label))


def _as_in_each_release(strategy: Strategy) -> Iterator[Definition]:
    """An earlier release may have had an earlier version, and only the first parameters."""
    parameters = list(strategy.parameters.items())
    for version in range(1, strategy.version + 1):
        definition = source_definition(replace(strategy, version=version))
        for count in range(len(parameters) + 1):
            yield definition | {"parameters": dict(parameters[:count])}


def _values_like(default: object, numbers: Sequence[str]) -> Sequence[str]:
    return ("false", "true") if isinstance(default, bool) else list(dict.fromkeys(numbers))


def _numbers_in(start: str) -> list[str]:
    return [numbers.replace("-", ",") for numbers in re.findall(r"\d+(?:-\d+)*", start)]


def _labels(start: str, names: Iterable[str], values: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The labels whose keys would begin with `start`, the shortest first."""
    waiting = deque((name, list(values), 0) for name in names)
    while waiting:
        label, later, past_the_cut = waiting.popleft()
        written = slug(label)
        if fits := written[:SLUG_LENGTH].strip("-") == start:
            yield label
        is_cut = fits and len(written) >= SLUG_LENGTH - 1
        if start.startswith(f"{written}-") or (is_cut and past_the_cut < _CHANGES_PAST_THE_CUT):
            waiting += (
                (f"{label}+{name}={value}", later[index + 1 :], past_the_cut + is_cut)
                for index, name in enumerate(later)
                for value in values[name]
            )
