"""The files of imported games, which cannot be played again and so are kept apart from the rest.

Each use of `thieves import` adds one *batch*: a folder of Parquet files, and a record that lists
them. The record is written last, so a batch is either whole or absent.
"""

import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from pipeline._errors import StoreError
from pipeline._store.catalog import SLUG_LENGTH, digest, slug
from pipeline._store.folder import Folder
from pipeline._store.parquet import UNREADABLE, open_parquet
from pipeline._store.place import Place
from pipeline._store.records import json_content, parsed_json
from pipeline._store.survey import Fault
from sim import InputError, Rules
from sim._parsing import quoted

IMPORTED = "imported"
_NAMES_LISTED = 10
CANNOT_REPLAY = (
    "Imported games cannot be played again. Remove that import with thieves import --remove "
    "--name NAME, and then import its files again or sync from a backup."
)
_RECORD = "batch.json"


@dataclass(frozen=True)
class ImportBatch:
    name: str
    rules: Rules
    games: int
    checksums: dict[str, int]  # the CRC-32 of each file of games or moves, by its name

    @property
    def folder(self) -> str:
        """It is named by its content, so the same batch has the same folder in every store."""
        return f"{name_folder(self.name)}/{digest(self._record)}"

    @property
    def _record(self) -> dict[str, Any]:
        return vars(self) | {"rules": self.rules.to_dict()}

    def names(self, table: str = "") -> list[str]:
        return [f"{self.folder}/{file}" for file in self.checksums if file.startswith(table)]

    def postmortem_names(self, place: Place) -> list[str]:
        """These are added later, and so are not in the record."""
        names = place.names(self.folder)
        return sorted(n for n in names if n.startswith(f"{self.folder}/postmortems-"))

    def sound_content(self, place: Place, name: str) -> bytes | None:
        content = place.read(name)
        is_sound = content and zlib.crc32(content) == self.checksums[name.rpartition("/")[2]]
        return content if is_sound else None

    def games_in_parts(self, place: Place, columns: list[str]) -> Iterator[pa.Table]:
        for name in self.names("games"):
            if (content := self.sound_content(place, name)) is None:
                raise StoreError(f"{place}/{name} is damaged or missing. {CANNOT_REPLAY}")
            yield open_parquet(content).read(columns)

    def commit(self, place: Place) -> None:
        """Its files must be in place."""
        place.write(f"{self.folder}/{_RECORD}", json_content(self._record))


def name_folder(name: str) -> str:
    """A user's name never reaches a path as it is."""
    return f"{IMPORTED}/{slug(name)[:SLUG_LENGTH].strip('-')}-{digest(name)}".replace("/-", "/")


def stored_batches(place: Place) -> tuple[list[ImportBatch], list[Fault]]:
    """The batches that have all their files, and what is wrong with any others."""
    names, batches, faults = set(place.names(IMPORTED)), [], []
    for name in sorted(name for name in names if name.endswith(f"/{_RECORD}")):
        batch = _parsed(place.read(name))
        if batch is None or name != f"{batch.folder}/{_RECORD}":
            faults += [Fault(name, "damaged")] * place.has(name)  # or else just removed
        elif missing := [file for file in batch.names() if file not in names]:
            faults += [Fault(file, "missing") for file in missing if place.has(name)]
        else:
            batches.append(batch)
    return batches, faults


def _parsed(content: bytes | None) -> ImportBatch | None:
    record = parsed_json(content)
    with suppress(InputError, LookupError, TypeError):
        return ImportBatch(**record | {"rules": Rules(**record["rules"])})
    return None


def damaged_imports(place: Place) -> tuple[int, list[Fault]]:
    """How many files were checked, and their faults."""
    batches, faults = stored_batches(place)
    files = 0
    for batch in batches:
        examined = batch.postmortem_names(place)
        bad = [name for name in batch.names() if not batch.sound_content(place, name)]
        bad += [name for name in examined if not is_readable(place.read(name))]
        faults += [Fault(name, "damaged") for name in bad]
        files += len(batch.names()) + len(examined)
    return files, faults


def is_readable(content: bytes | None) -> bool:
    try:
        open_parquet(content or b"").read()
    except UNREADABLE:
        return False
    return True


def remove_name(folder: Folder, name: str) -> None:
    """One rename takes all its batches out of the store at once. The store must be locked."""
    leaving = folder.root / ".removing"
    shutil.rmtree(leaving, ignore_errors=True)  # from a removal that was killed
    (folder.root / name_folder(name)).rename(leaving)
    shutil.rmtree(leaving)


def unknown_import(name: str, stored: Iterable[str]) -> InputError:
    """The error for a name that is not among the `stored` names of imports."""
    names = ", ".join(map(quoted, sorted(set(stored))[:_NAMES_LISTED]))
    return InputError(f"Nothing is imported as {quoted(name)}. The store has {names or 'none'}.")
