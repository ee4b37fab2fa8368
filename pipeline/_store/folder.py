"""The layout of the store's folder, and the check that a folder really is a store."""

import json
import os
import shlex
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pipeline._argument_names import argument
from pipeline._errors import StoreError
from sim import InputError
from sim._parsing import read_path
from sim._strategies import PYTHON

FORMAT = 1
TABLES = ("moves", "games")  # in the order that a shard's files appear

Where = str | os.PathLike[str] | None


class Folder:
    def __init__(self, data: Where = None) -> None:
        """The store at `data`, else at THIEVES_DATA, else at `data`. It need not exist yet."""
        self.given = read_path(data or os.environ.get("THIEVES_DATA") or "data", "data")
        self.root = self.given.absolute()
        self.marker = self.root / "store.json"
        self.catalog = self.root / "catalog.json"
        self.manifest = self.root / "shards.jsonl"
        self.lost = self.root / "lost.jsonl"
        self.runs = self.root / "runs"
        self.staging = self.root / ".staging"
        self.retiring = self.root / ".retiring.json"
        self.set_aside = self.root / "damaged"
        self.lock = self.root / ".lock"

    def __str__(self) -> str:
        return str(self.given)

    def command(self, *words: str) -> str:
        """A `thieves` command on this store, for a user to copy."""
        if words[:1] == ("run",) and any(word.startswith(f"{PYTHON}:") for word in words):
            return f"pipeline.run in Python, giving it the function ({shlex.join(words[1:])})"
        data = [] if self.given == Path("data") else ["--data", str(self)]
        return shlex.join(["thieves", *words, *data])

    def edition(self) -> object:
        """A value that changes whenever files are replaced or removed, rather than added."""
        try:
            return (self.root / ".edition").read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def next_edition(self) -> None:
        replace_file(self.root / ".edition", uuid.uuid4().hex.encode())

    def no_rows(self, table: str) -> Path:
        """The path of a Parquet file with no rows. A view reads it if all its files were pruned."""
        return self.root / f".no-{table}.parquet"

    def check(self) -> None:
        """Raise unless this is a store that this version can read, or a place for a new one."""
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self} is a file. Point {argument('data')} at a folder.")
        # List the folder before looking for the marker. A run that starts in between writes the
        # marker first, so its files are never mistaken for foreign ones.
        names = sorted(path.name for path in self.root.iterdir()) if self.root.exists() else []
        if self.marker.exists():
            with reading(self.marker):
                newer = (found := read_json(self.marker)["format"]) > FORMAT
            if newer:
                raise InputError(
                    f"The store in {self} has format {found}, and this version reads up to "
                    f"{FORMAT}. Upgrade thieves-lab."
                )
        elif foreign := [name for name in names if not _is_harmless(name)]:
            raise InputError(
                f"{self} is not a Thieves Lab store, and holds other files such as "
                f"{foreign[0]!r}. Point {argument('data')} at a store, or at a new or empty folder."
            )


def _is_harmless(name: str) -> bool:
    return name.startswith(".") or name in ("README.md", "lost+found", "Thumbs.db", "desktop.ini")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read or parse one of the store's own records into a `StoreError`."""
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, FileNotFoundError):
        raise StoreError(
            f"{path} is damaged or missing. Restore it from a backup, or start a new store."
        ) from None


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, content: object) -> None:
    replace_file(path, json.dumps(content, indent=1).encode() + b"\n")


def replace_file(path: Path, content: bytes) -> None:
    """Write a file atomically: readers see the old content or the new, even after a crash."""
    draft = path.with_name(f".{path.name}.new")
    write_file(draft, content)
    draft.replace(path)


def write_file(path: Path, content: bytes, append: bool = False) -> None:
    with path.open("ab" if append else "wb") as file:
        file.write(content)
    flush_to_disk(path)


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def checksum(path: Path) -> int:
    """A file's CRC-32."""
    value = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 16):
            value = zlib.crc32(block, value)
    return value
