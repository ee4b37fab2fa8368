"""The places that can hold a store, and writing to a folder so that files survive a crash."""

import json
import os
import re
import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Any, BinaryIO

from zlib_ng.zlib_ng import crc32  # four times as fast as Python's own

from pipeline.wording import argument
from sim import InputError
from sim.parsing.values import read_path
from sim.strategies.strategy import PYTHON

Where = str | os.PathLike[str] | None
FORMAT = 3
MANIFEST = "store.json"
#: The manifest as the last writer left it. Without this, a rebuilt manifest could not tell that
#: games were lost along with the old one.
LAST_MANIFEST = ".last-store.json"
CATALOG = "catalog.json"
STAGING = ".staging"
#: The folders that hold Parquet files.
TABLE_FOLDERS = ("games", "moves", "postmortems", "reviews", "imported")
_HARMLESS = ("README.md", "lost+found", "Thumbs.db", "desktop.ini")
_MANIFEST_END = re.compile(rb',"checksum":(\d{1,10})\}\s*')


def write_file(path: Path, content: bytes, append: bool = False) -> None:
    with path.open("ab" if append else "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def replace_file(path: Path, content: bytes) -> None:
    """Write a file atomically: readers see the old content or the new, even after a crash."""
    draft = path.with_name(f".{path.name}.new")
    make_folder(path.parent)
    try:
        write_file(draft, content)
        move_file(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_file(source: Path, target: Path) -> None:
    make_folder(target.parent)
    source.replace(target)
    _sync_folder(target.parent)


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        _sync_folder(path.parent)


def _sync_folder(path: Path) -> None:
    """A new name is on the disk only once its folder is. Not every system can sync a folder."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class Place(ABC):
    """Somewhere that holds a store. A name is a path within it, with forward slashes."""

    #: Where workers on this machine may put files for the writer, if anywhere.
    staging: Path | None = None

    @abstractmethod
    def names(self, folder: str) -> Iterator[str]:
        """The files at any depth under a folder, without hidden ones."""

    @abstractmethod
    def size(self, name: str) -> int | None:
        """None if there is no such file."""

    @abstractmethod
    def modified(self, name: str) -> float:
        """When a file was last written, in seconds since 1970."""

    @abstractmethod
    def open(self, name: str) -> BinaryIO: ...

    @abstractmethod
    def write(self, name: str, content: bytes) -> None:
        """Write a file, so that readers see either the old content or the new."""

    @abstractmethod
    def stage(self, name: str, content: bytes) -> None:
        """Write a file that is not yet part of the store."""

    @abstractmethod
    def publish(self, name: str) -> None:
        """Put a file under its name, if it was staged."""

    @abstractmethod
    def remove(self, name: str) -> None: ...

    @abstractmethod
    def check(self) -> None:
        """Raise unless this is a store that this version can read, or a place for a new one."""

    @abstractmethod
    def command(self, *words: str) -> str:
        """A `thieves` command on this store, for a user to copy."""

    def free_bytes(self) -> float:
        return inf

    def has(self, name: str) -> bool:
        return self.size(name) is not None

    def read(self, name: str) -> bytes | None:
        """None if there is no such file."""
        try:
            with self.open(name) as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def is_store(self) -> bool:
        """A store that has lost its manifest is still known by its copy, or by its games."""
        return (
            self.has(MANIFEST)
            or self.has(LAST_MANIFEST)
            or any(
                re.match(r"games/rules_key=|imported/[^/]*[0-9a-f]{12}/", name)
                for folder in ("games", "imported")
                for name in self.names(folder)
            )
        )

    def _check_contents(self, entries: Iterable[str], named_by: str) -> None:
        """`entries` are the names at the top of the place, and `named_by` is its argument.

        List them before calling this. A run that starts in between writes the manifest first, so
        its files are never mistaken for someone else's.
        """
        if self.is_store():
            if (found := _later_format(self.read(MANIFEST) or b"")) is not None:
                raise InputError(
                    f"The store in {self} has format {found}, and this version reads up to "
                    f"{FORMAT}. Upgrade thieves-lab."
                )
        elif others := [n for n in sorted(entries) if not n.startswith(".") and n not in _HARMLESS]:
            raise InputError(
                f"{self} is not a Thieves Lab store, and holds other files such as "
                f"{others[0]!r}. Point {named_by} at a store, or at a new or empty folder."
            )


class Folder(Place):
    staging: Path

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

    def __str__(self) -> str:
        return str(self.given)

    def command(self, *words: str) -> str:
        if words[:1] == ("run",) and any(word.startswith(f"{PYTHON}:") for word in words):
            return f"pipeline.run in Python, giving it the function ({shlex.join(words[1:])})"
        data = (
            []
            if self.given == Path("data") and not os.environ.get("THIEVES_DATA")
            else ["--data", str(self)]
        )
        return shlex.join(["thieves", *words, *data])

    def names(self, folder: str) -> Iterator[str]:
        start = len(str(self.root)) + 1
        for parent, _, files in os.walk(self.root / folder, followlinks=True):
            within = parent[start:].replace(os.sep, "/")
            yield from (f"{within}/{file}" for file in files if not file.startswith("."))

    def size(self, name: str) -> int | None:
        try:
            return os.stat(f"{self.root}/{name}").st_size  # noqa: PTH116 (a Path is slow to make)
        except OSError:
            return None

    def modified(self, name: str) -> float:
        return (self.root / name).stat().st_mtime

    def open(self, name: str) -> BinaryIO:
        return open(f"{self.root}/{name}", "rb", buffering=0)  # noqa: PTH123

    def write(self, name: str, content: bytes) -> None:
        replace_file(self.root / name, content)

    def stage(self, name: str, content: bytes) -> None:
        write_file(self.root / staged_name(name), content)

    def publish(self, name: str) -> None:
        if (staged := self.root / staged_name(name)).exists():
            move_file(staged, self.root / name)

    def remove(self, name: str) -> None:
        path = self.root / name
        if path.is_dir():
            path.rmdir()
        path.unlink(missing_ok=True)

    def free_bytes(self) -> float:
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
        self._check_contents(entries, argument(self._argument))


def is_address(where: object) -> bool:
    """Whether this is something like s3://bucket/x. A `Path` keeps only one of the slashes."""
    return re.match(r"\s*[a-z][a-z0-9+.-]+:/", str(where), re.IGNORECASE) is not None


def staged_name(name: str) -> str:
    return f"{STAGING}/{name.replace('/', '--')}"


def json_content(record: object) -> bytes:
    return json.dumps(record, indent=1).encode() + b"\n"


def parsed_json(content: bytes | None) -> Any:
    """None if the file is missing or damaged."""
    try:
        return json.loads(content or b"")
    except (ValueError, RecursionError):
        return None


def with_checksum(record: dict[str, Any]) -> bytes:
    """A JSON object whose last key is the checksum of all that comes before it."""
    body = json.dumps(record, separators=(",", ":"))[:-1].encode()
    return b'%s,"checksum":%d}\n' % (body, crc32(body))


def has_its_checksum(content: bytes) -> bool:
    end = max(content.rfind(b',"checksum":'), 0)
    found = _MANIFEST_END.fullmatch(content, end)
    return found is not None and int(found[1]) == crc32(memoryview(content)[:end])


def _later_format(manifest: bytes) -> int | None:
    """The format of a later release's store. One flipped bit must not pass for such a format."""
    found = re.match(rb'\{\s*"format":\s*(\d{1,9})\s*[,}]', manifest)
    if not found or int(found[1]) <= FORMAT:
        return None
    return int(found[1]) if b'"checksum"' not in manifest or has_its_checksum(manifest) else None
