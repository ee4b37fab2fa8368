"""Shards, which are the entries of the manifest.

A shard is a set of files that enter the store together. It belongs to one *pairing*, which is a
rule set and a strategy or an import. It holds either some games and their moves, or one kind of
*examination* of lost games: post-mortems or reviews. A strategy's shard of games has a range of
seeds.
"""

from bisect import bisect_right, insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pipeline.store.places import FORMAT

EXAMINATIONS = ("postmortems", "reviews")
WON_SEEDS = 8
#: Shares of games are counted in thousandths, so this value means all of them.
EVERY_GAME = 1000
# Close to EVERY_GAME divided by the golden ratio, which spreads the kept seeds evenly in any range.
_SPREAD = 619

#: The catalog's keys for a rule set and a source of games.
Keys = tuple[str, str]


class StoredFile(NamedTuple):
    name: str
    size: int
    checksum: int  # its CRC-32


@dataclass(frozen=True)
class Shard:
    rules_key: str
    source_key: str
    #: Imported games have no range of seeds. Their shard has a hash of 56 bits here, which stays
    #: the same in every copy of it.
    first_seed: int
    games: int
    run: int = 0  # the latest that added to it, or 0 for imported games
    imported: bool = False
    moves: int = 0
    # These three let win rates be read without opening a file.
    wins: int = 0
    home: int = 0  # cards on the foundations at the end, summed over its games
    won_seeds: list[int] = field(default_factory=list)  # the seeds of its first WON_SEEDS wins
    unknown: int = 0  # how many of the solver's games have no verdict
    #: False if the manifest was rebuilt while its games could not be read, so it has no totals.
    is_counted: bool = True
    #: Time spent playing, without the writing of files. None if that record has been lost.
    cpu_seconds: float | None = 0.0
    #: The share of games, in thousandths, that have rows in `moves`. See `keeping_order`.
    keeps: int = EVERY_GAME
    kept_games: int = 0
    #: By table: "games" and perhaps "moves", or else one of the `EXAMINATIONS`.
    files: dict[str, StoredFile] = field(default_factory=dict)
    format: int = FORMAT  # of its oldest file

    @property
    def kind(self) -> str:
        return next((kind for kind in EXAMINATIONS if kind in self.files), "games")

    @property
    def name(self) -> str:
        """That of its main file, which no other shard has."""
        return self.files[self.kind].name

    @property
    def names(self) -> list[str]:
        return [file.name for file in self.files.values()]

    @property
    def keys(self) -> Keys:
        return self.rules_key, self.source_key

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.games)

    @property
    def game_column(self) -> str:
        """The column that says which game a row of its files is about."""
        return "id" if self.imported else "seed"

    @property
    def is_outdated(self) -> bool:
        """Whether its files lack a footer that says whose games they hold."""
        return self.format < (3 if self.imported or self.kind != "games" else 2)

    def schema_name(self, table: str) -> str:
        return f"imported_{table}" if self.imported else table

    def file_name(self, table: str, checksum: int) -> str:
        """With its checksum in its name, a file never takes the place of a different one."""
        end = f"{self.first_seed:019}-{self.games}-{checksum:08x}.parquet"
        if self.imported:
            return f"imported/{self.source_key}/{self.rules_key}/{table}-{end}"
        return f"{table}/rules_key={self.rules_key}/strategy_key={self.source_key}/{end}"

    def overlaps(self, seeds: range) -> bool:
        return self.first_seed < seeds.stop and seeds.start < self.first_seed + self.games

    def blank(self, seeds: range | None = None) -> "Shard":
        """A shard of the same pairing and run, for these seeds or its own, with no files yet."""
        seeds = self.seeds if seeds is None else seeds
        return Shard(*self.keys, seeds.start, len(seeds), self.run, self.imported, keeps=self.keeps)

    def without_moves(self) -> "Shard":
        return replace(self, keeps=0, kept_games=0, files={"games": self.files["games"]})


#: A shard, and by table, the content of each of its files that is not staged or stored already.
ShardFiles = tuple[Shard, dict[str, bytes]]


def keeping_order(seeds: Any) -> Any:
    """A game has rows in `moves` if this number, from 0 to 999, is below its shard's `keeps`.

    So a larger share includes every game of a smaller one. It takes one seed or an array.
    """
    return seeds % EVERY_GAME * _SPREAD % EVERY_GAME


def count_kept(seeds: range, keeps: int) -> int:
    if keeps == EVERY_GAME:
        return len(seeds)
    thousands, rest = divmod(len(seeds), EVERY_GAME)
    return thousands * keeps + sum(keeping_order(seed) < keeps for seed in seeds[:rest])


def total_bytes(shards: Iterable[Shard]) -> int:
    return sum(file.size for shard in shards for file in shard.files.values())


def by_keys(shards: Iterable[Shard]) -> dict[Keys, list[Shard]]:
    """Group shards by pairing. Each list is sorted by seed."""
    groups: dict[Keys, list[Shard]] = {}
    for shard in sorted(shards, key=lambda shard: shard.first_seed):
        groups.setdefault(shard.keys, []).append(shard)
    return groups


def gaps(seeds: range, shards: Sequence[Shard]) -> Iterator[range]:
    """Yield the ranges of `seeds` that no shard holds. The shards must be sorted by seed."""
    start = seeds.start
    for shard in shards:
        if start < min(shard.first_seed, seeds.stop):
            yield range(start, min(shard.first_seed, seeds.stop))
        start = max(start, shard.first_seed + shard.games)
    if start < seeds.stop:
        yield range(start, seeds.stop)


class Coverage:
    """The games that each pairing has, as shards that do not overlap."""

    def __init__(self, shards: Iterable[Shard] = ()) -> None:
        self._shards = by_keys(shard for shard in shards if shard.kind == "games")

    def lacking(self, shard: Shard) -> list[range]:
        """The seeds of this shard that are not covered."""
        held = self._shards.get(shard.keys, [])
        first, last = (
            bisect_right(held, seed, key=lambda other: other.first_seed)
            for seed in (shard.first_seed, shard.seeds.stop - 1)
        )
        return list(gaps(shard.seeds, held[max(first - 1, 0) : last]))

    def add(self, shard: Shard) -> None:
        insort(self._shards.setdefault(shard.keys, []), shard, key=lambda other: other.first_seed)
