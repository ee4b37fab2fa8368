"""Specs: a name followed by overrides, such as `robie+redeals=1`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sim.errors import InputError
from sim.parsing.values import MAX_SPEC_LENGTH, quoted

Argument = bool | int | float | str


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


def read_arguments(written: Iterable[tuple[str, str]]) -> dict[str, Argument]:
    """Read the arguments and sort them by name, so that one strategy has one label.

    >>> read_arguments([("risk", "0.50"), ("depth", "3"), ("greedy", "True"), ("order", "low")])
    {'depth': 3, 'greedy': True, 'order': 'low', 'risk': 0.5}
    """
    arguments: dict[str, Argument] = {}
    for name, text in sorted(written):
        if not name.isidentifier():
            raise InputError(
                f"{quoted(name)} is not a valid name for an argument. Write it like +depth=3."
            )
        if name in arguments:
            raise InputError(f"The argument '{name}' is given twice. Keep one.")
        arguments[name] = _read_value(name, text)
    return arguments


def _read_value(name: str, text: str) -> Argument:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"-?[0-9]{1,35}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]{0,15}\.?[0-9]{1,20}(e-[0-9]{1,2})?", text):
        number = float(text)
        return int(number) if number.is_integer() else number  # as 3.0 and 3 are one strategy
    if re.fullmatch(r"[a-z][a-z0-9_-]*", text):  # labels are in lower case
        return text
    raise InputError(
        f"{name} must be a number, true, false or one word in lower case, not {quoted(text)}."
    )
