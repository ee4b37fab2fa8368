"""Writing files so that they survive a crash or a power cut."""

import os
from contextlib import suppress
from pathlib import Path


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
