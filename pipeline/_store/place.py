"""The names of a store's files, and what is needed to read them from a folder or a bucket."""

from collections.abc import Iterator
from typing import Protocol

FORMAT = 2
TABLES = ("moves", "games")  # in the order that a shard's files appear

MARKER = "store.json"
CATALOG = "catalog.json"
INDEX = "shards.jsonl"
LOST = "lost.jsonl"
RETIRING = ".retiring.json"
STAGING = ".staging"


class Place(Protocol):
    """Somewhere that holds a store. A name is a path within it, with forward slashes."""

    def names(self, folder: str) -> Iterator[str]:
        """The files at any depth under a folder, without hidden ones."""

    def has(self, name: str) -> bool: ...

    def read(self, name: str) -> bytes | None:
        """A file's content, or None if there is no such file."""

    def modified(self, name: str) -> float:
        """When a file was last written, in seconds since 1970."""

    def write(self, name: str, content: bytes) -> None:
        """Write a file, so that readers see either the old content or the new."""

    def edition(self) -> object:
        """A value that changes whenever files are replaced or removed, rather than added."""

    def check(self) -> None:
        """Raise unless this is a store that this version can read, or a place for a new one."""
