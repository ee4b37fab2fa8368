"""Reading names and values as people type them, such as `Robie + Redeals = 1`."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral
from typing import Any

from sim._codes import MAX_SEED
from sim._errors import InputError, quoted

MAX_SPEC_LENGTH = 1000
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


def _folded(name: str) -> str:
    return re.sub(r"[\s_.'\u2010-\u2015\u2019-]", "", name).casefold()


def match_name(given: object, names: Iterable[str], what: str) -> str:
    """The name that `given` spells, whatever its case and punctuation.

    >>> match_name("Forty Thieves", ["forty-thieves", "robie"], "preset")
    'forty-thieves'
    """
    known = {_folded(name): name for name in names}
    folded = _folded(str(given)[:MAX_SPEC_LENGTH])
    if folded in known:
        return known[folded]
    nearest = get_close_matches(folded, known, n=1, cutoff=0.5)
    nearest = nearest or [name for name in known if folded and name.startswith(folded)]
    if nearest:
        advice = f"Did you mean '{known[nearest[0]]}'?"
    else:
        advice = f"Choose from: {', '.join(known.values())}." if known else "There are none."
    raise InputError(f"Unknown {what} {quoted(given)}. {advice}")


def match_keys(
    pairs: Mapping[str, Any] | Iterable[tuple[str, Any]], names: Iterable[str], what: str
) -> dict[str, Any]:
    """The same values under their proper names. A name given twice is ambiguous, so refused."""
    names = list(names)
    matched = {}
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        name = match_name(key, names, what)
        if name in matched:
            raise InputError(f"The {what} '{name}' is given twice. Keep one.")
        matched[name] = value
    return matched


def split_spec(text: object, example: str) -> tuple[str, list[tuple[str, str]]]:
    """Split `name+key=value+key=value` into the name and its overrides."""
    if not isinstance(text, str) or not text.strip() or len(text) > MAX_SPEC_LENGTH:
        raise InputError(f"Cannot read {quoted(text)}. Write it like {example}.")
    name, *parts = (part.strip() for part in text.split("+"))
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
    return "+".join([name, *(f"{key}={spell(value)}" for key, value in overrides.items())])


def spell(value: object) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value).lower()


def read_flag(value: object, name: str) -> bool:
    flag = _FLAGS.get(str(value).strip().lower())
    if flag is None:
        raise InputError(f"{name} must be true or false, not {quoted(value)}.")
    return flag


def read_number(value: object, name: str, low: int, high: int, also: str = "") -> int:
    number = None
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9][0-9_]{0,40}\s*", value):
        number = int(value.replace("_", ""))
    elif isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
    elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        number = int(value)  # a larger float may already have lost digits
    if number is None or not low <= number <= high:
        shown = quoted(value if number is None else number)
        raise InputError(f"{name} must be a whole number from {low} to {high}{also}, not {shown}.")
    return number


def read_seed(value: object) -> int:
    return read_number(value, "A seed", 0, MAX_SEED)
