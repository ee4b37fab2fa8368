"""A store in a folder of this machine."""

import os
import re
import shlex
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from pipeline._argument_names import argument
from pipeline._store.disk import replace_file
from pipeline._store.marker import check_place
from pipeline._store.place import STAGING
from sim import InputError
from sim._parsing import read_path
from sim._strategies import PYTHON

Where = str | os.PathLike[str] | None


def is_address(where: object) -> bool:
    """Whether this is something like s3://bucket/x. A `Path` keeps only one of the slashes."""
    return re.match(r"\s*[a-z][a-z0-9+.-]+:/", str(where), re.IGNORECASE) is not None


class Folder:
    def __init__(self, data: Where = None, name: str = "data") -> None:
        """The store at `data`, else at THIEVES_DATA, else at `data`. It need not exist yet.

        `name` is the argument that gave it, for messages.
        """
        where = data or os.environ.get("THIEVES_DATA") or "data"
        self.given, self._argument = read_path(where, name), name
        if is_address(where):
            raise InputError(
                f"{argument(name)} must be a folder on this machine, not an address. To copy a "
                "store to or from S3, use: thieves sync SOURCE TARGET"
            )
        self.root = self.given.absolute()
        self.staging = self.root / STAGING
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

    def names(self, folder: str) -> Iterator[str]:
        start = len(str(self.root)) + 1
        for parent, _, files in os.walk(self.root / folder, followlinks=True):
            within = parent[start:].replace(os.sep, "/")
            yield from (f"{within}/{file}" for file in files if not file.startswith("."))

    def has(self, name: str) -> bool:
        return os.access(f"{self.root}/{name}", os.F_OK)

    def read(self, name: str) -> bytes | None:
        try:
            return (self.root / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def modified(self, name: str) -> float:
        return (self.root / name).stat().st_mtime

    def write(self, name: str, content: bytes) -> None:
        replace_file(self.root / name, content)

    def edition(self) -> object:
        return self.read(".edition")

    def next_edition(self) -> None:
        self.write(".edition", uuid.uuid4().hex.encode())

    def no_rows(self, table: str) -> Path:
        """The path of a Parquet file with no rows. A view reads it if all its files were pruned."""
        return self.root / f".no-{table}.parquet"

    def free_bytes(self) -> int:
        nearest = next(path for path in (self.root, *self.root.parents) if path.exists())
        return shutil.disk_usage(nearest).free

    def used_bytes(self) -> int:
        """The size of everything in the folder, except the files that are on their way in."""
        files = (path for path in self.root.rglob("*") if path.parent != self.staging)
        return sum(path.stat().st_size for path in files if path.is_file())

    def check(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self} is a file. Point {argument(self._argument)} at a folder.")
        entries = [path.name for path in self.root.iterdir()] if self.root.exists() else []
        check_place(self, entries, argument(self._argument))
