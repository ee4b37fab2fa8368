"""The manifest: the list of shards, with one JSON object on each line.

A shard holds the games of one pairing (a rule set and a strategy) for a range of seeds. It is
listed before its files are moved into place, and its `games` file is moved last. It counts as
stored once it is listed and that file exists. So readers never see half a shard, and no file is
ever left unlisted.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline._store.folder import Folder, checksum, reading, replace_file, write_file

WON_SEEDS = 8
#: Shares of games are counted in thousandths, so this value means all of them.
EVERY_GAME = 1000


@dataclass(frozen=True)
class Shard:
    rules_key: str
    strategy_key: str
    first_seed: int
    games: int
    run: int
    moves: int = 0
    # These three let win rates be read without opening a file.
    wins: int = 0
    home: int = 0  # cards on the foundations at the end, summed over its games
    won_seeds: list[int] = field(default_factory=list)  # the seeds of its first WON_SEEDS wins
    cpu_seconds: float = 0.0  # time spent playing, not counting the writing of files
    #: The share of games, in thousandths, that have rows in `moves`. `is_kept` picks them.
    keeps: int = EVERY_GAME
    kept_games: int = 0
    sizes: dict[str, int] = field(default_factory=dict)  # bytes, for each table that has a file
    checksums: dict[str, int] = field(default_factory=dict)  # by table

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.games)

    def overlaps(self, seeds: range) -> bool:
        return self.first_seed < seeds.stop and seeds.start < self.seeds.stop

    def without_moves(self) -> "Shard":
        sizes, checksums = {"games": self.sizes["games"]}, {"games": self.checksums["games"]}
        return replace(self, keeps=0, kept_games=0, sizes=sizes, checksums=checksums)

    def is_sound(self, folder: Folder, table: str) -> bool:
        return checksum(self.path(folder, table)) == self.checksums[table]

    def paths(self, folder: Folder) -> list[Path]:
        return [self.path(folder, table) for table in self.sizes]

    def staged_name(self, table: str) -> str:
        return f"{self.run}.{self.rules_key}.{self.strategy_key}.{self.first_seed}.{table}"

    def path(self, folder: Folder, table: str) -> Path:
        return Path(self.file(folder, table))

    def file(self, folder: Folder, table: str) -> str:
        """The path as a string, which is much quicker to build for thousands of shards."""
        return (
            f"{folder.root}/{table}/rules_key={self.rules_key}/strategy_key={self.strategy_key}"
            f"/{self.first_seed:019}-{self.games}.parquet"
        )


def listed_shards(folder: Folder) -> list[Shard]:
    if not folder.manifest.exists() and not (folder.root / "games").exists():
        return []
    return _read(folder.manifest)


def stored_and_lost(folder: Folder) -> tuple[list[Shard], list[Shard]]:
    """Return the stored shards and the lost ones.

    A shard is lost if its `games` file has disappeared, until all its games are stored again.
    """
    stored, lost = [], []
    for shard in listed_shards(folder):
        if is_there(games := shard.file(folder, "games")):
            stored.append(shard)
        elif not (folder.staging / shard.staged_name("games")).exists() and not is_there(games):
            lost.append(shard)  # it is not just being moved in from the staging folder
    if folder.lost.exists():
        lost += [shard for shard in _read(folder.lost) if shard not in lost]
    return stored, [shard for shard in lost if lacking(shard, stored)]


def lacking(shard: Shard, others: Iterable[Shard]) -> list[range]:
    """The seeds of `shard` that none of `others` holds for the same rule set and strategy."""
    keys = shard.rules_key, shard.strategy_key
    alike = (other for other in others if (other.rules_key, other.strategy_key) == keys)
    return list(gaps(shard.seeds, sorted(alike, key=lambda other: other.first_seed)))


def gaps(seeds: range, shards: Sequence[Shard]) -> Iterator[range]:
    """Yield the ranges of `seeds` that no shard holds. The shards must be sorted by seed."""
    start = seeds.start
    for shard in shards:
        if start < min(shard.first_seed, seeds.stop):
            yield range(start, min(shard.first_seed, seeds.stop))
        start = max(start, shard.first_seed + shard.games)
    if start < seeds.stop:
        yield range(start, seeds.stop)


def is_there(file: str) -> bool:
    return os.access(file, os.F_OK)


def append_shard(folder: Folder, shard: Shard) -> None:
    write_file(folder.manifest, _line(shard), append=True)


def replace_shards(folder: Folder, shards: Iterable[Shard]) -> None:
    replace_file(folder.manifest, b"".join(map(_line, shards)))


def replace_lost(folder: Folder, shards: Sequence[Shard]) -> None:
    if shards or folder.lost.exists():
        replace_file(folder.lost, b"".join(map(_line, shards)))


def damaged_file(path: str | Path) -> str:
    return (
        f"The store's file {path} is damaged or missing. To mend it, run: thieves verify --repair"
    )


def _read(path: Path) -> list[Shard]:
    with reading(path):
        *lines, _unfinished = path.read_bytes().split(b"\n")
        return [Shard(**json.loads(line)) for line in lines]


def _line(shard: Shard) -> bytes:
    return json.dumps(vars(shard), separators=(",", ":")).encode() + b"\n"


def missing_games_warning(folder: Folder, games: int) -> str:
    return (
        f"{games:,} games are left out: their files have gone from {folder}. "
        f"To play them again: {folder.command('verify', '--repair')}"
    )
