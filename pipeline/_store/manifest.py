"""The list of shards, one JSON object a line.

A shard is listed before its files are moved into place, `games` last. It counts as stored once it
is listed and its `games` file exists, so it appears whole, and no file is ever left unlisted.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pipeline._store.folder import Folder, checksum, reading, replace_file, write_file


@dataclass(frozen=True)
class Shard:
    rules_key: str
    strategy_key: str
    first_seed: int
    games: int
    run: int
    moves: int = 0
    cpu_seconds: float = 0.0  # spent playing, without writing
    sizes: dict[str, int] = field(default_factory=dict)  # by table, in bytes
    checksums: dict[str, int] = field(default_factory=dict)  # by table

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.games)

    def overlaps(self, seeds: range) -> bool:
        return self.first_seed < seeds.stop and seeds.start < self.seeds.stop

    def is_sound(self, folder: Folder, table: str) -> bool:
        return checksum(self.path(folder, table)) == self.checksums[table]

    def staged_name(self, table: str) -> str:
        return f"{self.run}.{self.rules_key}.{self.strategy_key}.{self.first_seed}.{table}"

    def path(self, folder: Folder, table: str) -> Path:
        return folder.root.joinpath(
            f"{table}/rules_key={self.rules_key}/strategy_key={self.strategy_key}"
            f"/{self.first_seed:019}-{self.games}.parquet"
        )


def listed_shards(folder: Folder) -> list[Shard]:
    if not folder.manifest.exists() and not (folder.root / "games").exists():
        return []
    with reading(folder.manifest):
        *lines, _unfinished = folder.manifest.read_bytes().split(b"\n")
        return [Shard(**json.loads(line)) for line in lines]


def stored_shards(folder: Folder) -> list[Shard]:
    return [shard for shard in listed_shards(folder) if shard.path(folder, "games").exists()]


def append_shard(folder: Folder, shard: Shard) -> None:
    write_file(folder.manifest, _line(shard), append=True)


def replace_shards(folder: Folder, shards: Iterable[Shard]) -> None:
    replace_file(folder.manifest, b"".join(map(_line, shards)))


def damaged_shard(path: str | Path) -> str:
    twin = (
        " and the file of the same name under games/" if "moves" in Path(path).parts[-4:-3] else ""
    )
    return (
        f"The store's file {path} is damaged. Delete it{twin}; "
        "the same run then plays those games again."
    )


def _line(shard: Shard) -> bytes:
    return json.dumps(vars(shard), separators=(",", ":")).encode() + b"\n"
