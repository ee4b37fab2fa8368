"""The store's small JSON files."""

import json
from typing import Any

from pipeline._store.place import RETIRING, Place


def json_content(record: object) -> bytes:
    return json.dumps(record, indent=1).encode() + b"\n"


def parsed_json(content: bytes | None) -> Any:
    """None if the file is missing or damaged."""
    try:
        return json.loads(content or b"")
    except (ValueError, RecursionError):
        return None


def retiring_names(place: Place) -> set[str]:
    """The files that a writer is exchanging for others, or was when it crashed."""
    names = parsed_json(place.read(RETIRING))
    return set(map(str, names)) if isinstance(names, list) else set()
