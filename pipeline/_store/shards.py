"""Shards. Each holds the games of one pairing (a rule set and a strategy) for a range of seeds."""

import re
from bisect import bisect_right, insort
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pipeline._store.folder import Folder

WON_SEEDS = 8
#: Shares of games are counted in thousandths, so this value means all of them.
EVERY_GAME = 1000
# Close to EVERY_GAME divided by the golden ratio, which spreads the kept seeds evenly in any range.
_SPREAD = 619
_GAMES_FILE = re.compile(
    r"games/rules_key=([a-z0-9-]+)/strategy_key=([a-z0-9-]+)/([0-9]{19})-([1-9][0-9]*)\.parquet"
)

#: The catalog's keys for a rule set and a strategy.
Keys = tuple[str, str]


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
    #: Time spent playing, without the writing of files. None if that record has been lost.
    cpu_seconds: float | None = 0.0
    #: The share of games, in thousandths, that have rows in `moves`. See `keeping_order`.
    keeps: int = EVERY_GAME
    kept_games: int = 0
    sizes: dict[str, int] = field(default_factory=dict)  # bytes, for each table that has a file
    checksums: dict[str, int] = field(default_factory=dict)  # each file's CRC-32, by table
    format: int = 1  # of its oldest file

    @classmethod
    def named(cls, name: str) -> Self | None:
        """What the name of a `games` file says of its shard. None for any other name."""
        match = _GAMES_FILE.fullmatch(name)
        return match and cls(match[1], match[2], int(match[3]), int(match[4]), run=0)

    @property
    def keys(self) -> Keys:
        return self.rules_key, self.strategy_key

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.games)

    def overlaps(self, seeds: range) -> bool:
        return self.first_seed < seeds.stop and seeds.start < self.seeds.stop

    def blank(self, seeds: range) -> "Shard":
        """A shard of the same pairing and run for these seeds, with no files yet."""
        return Shard(*self.keys, seeds.start, len(seeds), self.run, keeps=self.keeps)

    def without_moves(self) -> "Shard":
        sizes, checksums = {"games": self.sizes["games"]}, {"games": self.checksums["games"]}
        return replace(self, keeps=0, kept_games=0, sizes=sizes, checksums=checksums)

    def name(self, table: str) -> str:
        return (
            f"{table}/rules_key={self.rules_key}/strategy_key={self.strategy_key}"
            f"/{self.first_seed:019}-{self.games}.parquet"
        )

    def names(self) -> list[str]:
        return [self.name(table) for table in self.sizes]

    def staged_name(self, table: str) -> str:
        return f"{self.run}.{self.rules_key}.{self.strategy_key}.{self.first_seed}.{table}"

    def path(self, folder: Folder, table: str) -> Path:
        return folder.root / self.name(table)


#: A shard, and the content of each of its files that is not in the staging folder already.
ShardFiles = tuple[Shard, dict[str, bytes]]


def keeping_order(seeds: Any) -> Any:
    """A game has rows in `moves` if this number, from 0 to 999, is below its shard's `keeps`.

    So a larger share includes every game of a smaller one. It takes one seed or an array.
    """
    return seeds % EVERY_GAME * _SPREAD % EVERY_GAME


def count_kept(seeds: range, keeps: int) -> int:
    thousands, rest = divmod(len(seeds), EVERY_GAME)
    return thousands * keeps + sum(keeping_order(seed) < keeps for seed in seeds[:rest])


def total_bytes(shards: Iterable[Shard]) -> int:
    return sum(sum(shard.sizes.values()) for shard in shards)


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
    """The seeds that each pairing has, as shards that do not overlap."""

    def __init__(self, shards: Iterable[Shard] = ()) -> None:
        self._shards = by_keys(shards)

    def lacking(self, shard: Shard) -> list[range]:
        """The seeds of this shard that are not covered."""
        held = self._shards.get(shard.keys, [])
        first, last = (
            bisect_right(held, seed, key=lambda other: other.first_seed)
            for seed in (shard.seeds[0], shard.seeds[-1])
        )
        return list(gaps(shard.seeds, held[max(first - 1, 0) : last]))

    def add(self, shard: Shard) -> None:
        insort(self._shards.setdefault(shard.keys, []), shard, key=lambda other: other.first_seed)
