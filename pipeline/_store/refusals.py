"""The note of a run that could not start, so that `status` and `report` show that failure too."""

import os
import sys
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from pipeline._errors import StoreError
from pipeline._store.disk import write_file
from pipeline._store.folder import Folder, Where
from pipeline._store.marker import is_store
from pipeline._store.records import json_content, parsed_json
from pipeline._store.runs import now
from sim import InputError

_NOTE = ".refused.json"


class Refusal(NamedTuple):
    time: str
    error: str

    def __str__(self) -> str:
        return f"A run could not start at {self.time[:19]} UTC: {self.error}"


def note_refusal(data: Where, error: str) -> None:
    """Nothing is written unless `data` is a store already. This needs no lock, and never fails.

    The note is written in place, so that on a full disk at least an empty one is left. A command
    that was typed at a terminal leaves no note, because its user has seen the error.
    """
    if os.isatty(0) and sys.stderr.isatty():
        return
    with suppress(InputError, StoreError, OSError):
        (folder := Folder(data)).check()
        if is_store(folder):
            write_file(folder.root / _NOTE, json_content(Refusal(now(), error)._asdict()))


def last_refusal(folder: Folder) -> Refusal | None:
    """None if a run has started or ended since."""
    with suppress(TypeError):
        return Refusal(**parsed_json(folder.read(_NOTE)))
    with suppress(OSError):
        noted = datetime.fromtimestamp(folder.modified(_NOTE), UTC).isoformat()
        return Refusal(noted, "The reason could not be written down. The disk may be full.")
    return None


def forget_refusal(folder: Folder) -> None:
    (folder.root / _NOTE).unlink(missing_ok=True)
