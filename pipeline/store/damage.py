"""Checking a file against the manifest, and keeping a note of each fault that is found.

Whatever finds a fault notes it. Readers hold no lock, so each note is a small file of its own. A
note counts only for as long as its file is still faulty.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from zlib_ng.zlib_ng import crc32

from pipeline.errors import StoreError
from pipeline.store.places import MANIFEST, Place, json_content, parsed_json
from pipeline.store.shards import StoredFile

DAMAGED, MISSING = "damaged", "missing"
UNLISTED = "not in the manifest"
UNIDENTIFIED = "of an unknown rule set, strategy or import"
FILES_REPLACED = "were pruned or merged after this query's connection was opened"
NOTES = ".faults"
_BLOCK_BYTES = 1 << 18  # which stays in the processor's cache


class Fault(NamedTuple):
    name: str  # of a file within the store
    problem: str  # as words that follow "is"


def checksum_of(content: BinaryIO) -> int:
    checksum, block = 0, memoryview(bytearray(_BLOCK_BYTES))
    while size := content.readinto(block):  # type: ignore[attr-defined]
        checksum = crc32(block[:size], checksum)
    return checksum


def check_file(place: Place, file: StoredFile) -> Fault | None:
    try:
        with place.open(file.name) as content:
            return None if checksum_of(content) == file.checksum else Fault(file.name, DAMAGED)
    except OSError:
        return Fault(file.name, DAMAGED if place.has(file.name) else MISSING)


def checked_content(place: Place, file: StoredFile) -> bytes:
    with suppress(OSError):
        if (content := place.read(file.name)) is not None and crc32(content) == file.checksum:
            return content
    raise unreadable(place, file)


def unreadable(place: Place, file: StoredFile) -> StoreError:
    """The error for a file that has failed its check. The fault is noted too."""
    if not place.has(file.name) and not still_listed(place, [file.name]):
        return StoreError(
            f"The files of {place} {FILES_REPLACED}. Nothing is damaged. Connect again."
        )
    fault = Fault(file.name, DAMAGED if place.has(file.name) else MISSING)
    note_faults(place, [fault])
    return StoreError(describe_faults(place, [fault]))


def still_listed(place: Place, names: list[str]) -> list[str]:
    """Of some missing files, those that no writer has removed on purpose meanwhile."""
    manifest = (place.read(MANIFEST) or b"") if names else b""
    listed = set(manifest.split(b'"'))
    return [name for name in names if name.encode() in listed or b"entries" not in listed]


def describe_faults(place: Place, faults: list[Fault]) -> str:
    (name, problem), others = faults[0], len(faults) - 1
    more = f" {others:,} more of its files {'have faults' if others > 1 else 'has a fault'}."
    return (
        f"The store's file {place}/{name} is {problem}.{more * bool(others)} To repair the store: "
        f"{place.command('verify', '--repair')}"
    )


def note_faults(place: Place, faults: Iterable[Fault]) -> None:
    """This never fails, since a reader may not be allowed to write."""
    for fault in faults:
        with suppress(OSError, StoreError):
            if place.read(_note_name(fault.name)) != json_content(fault):
                place.write(_note_name(fault.name), json_content(fault))


def noted_faults(place: Place) -> list[Fault]:
    notes = (parsed_json(place.read(name)) for name in place.names(NOTES))
    return [Fault(*map(str, note)) for note in notes if isinstance(note, list) and len(note) == 2]


def forget_faults(place: Place, names: Iterable[str]) -> None:
    if notes := set(place.names(NOTES)):
        for note in notes.intersection(map(_note_name, names)):
            place.remove(note)


def _note_name(name: str) -> str:
    return f"{NOTES}/{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:16]}.json"
