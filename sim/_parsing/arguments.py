"""Showing a caller's value in a message, and refusing one of the wrong type."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim._errors import InputError


def quoted(value: object) -> str:
    """A user's value as a message shows it: escaped, and cut short if long."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a number that long"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def require_type(value: object, kind: Any, name: str, advice: str) -> None:
    """Refuse a value that is not of this kind. `advice` completes "It must be ..."."""
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {advice}, not {quoted(value)}.")


def read_path(value: object, name: str) -> Path:
    require_type(value, str | os.PathLike, name, "a path, as text or a Path")
    return Path(value).expanduser()  # type: ignore[arg-type]


def one_or_many(value: Any) -> list[Any]:
    """A list as it is, a single value as a list of one, and None as an empty list."""
    if value is None:
        return []
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    return list(value) if is_list else [value]
