"""Specs: a name followed by overrides, such as `robie+redeals=1`."""

from collections.abc import Mapping
from typing import Any

from sim._errors import InputError
from sim._parsing.arguments import quoted
from sim._parsing.names import MAX_SPEC_LENGTH


def split_spec(text: object, example: str) -> tuple[str, list[tuple[str, str]]]:
    """Split `name+key=value+key=value` into the name and its overrides."""
    if not isinstance(text, str) or not text.strip() or len(text) > MAX_SPEC_LENGTH:
        raise InputError(f"Cannot read {quoted(text)}. Write it like {example}.")
    name, *parts = (part.strip() for part in text.split("+"))
    if "," in name:
        raise InputError(
            f"{quoted(text)} has several names in it. Give each one its own flag or list entry."
        )
    if "=" in name:
        raise InputError(f"{quoted(text)} must start with a name and a '+', like {example}.")
    overrides = []
    for part in parts:
        key, _, value = (piece.strip() for piece in part.partition("="))
        if not key or not value:
            raise InputError(f"{quoted(part)} needs the form name=value, like {example}.")
        overrides.append((key, value))
    return name, overrides


def join_spec(name: str, overrides: Mapping[str, Any]) -> str:
    return "+".join([name, *(f"{key}={format_value(value)}" for key, value in overrides.items())])


def format_value(value: object) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower()
