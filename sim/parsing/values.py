"""Reading names, numbers and flags as people type them, and refusing values of the wrong type."""

import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from typing import Any

from sim.errors import InputError

MAX_SPEC_LENGTH = 1000
_CLOSE = 0.65  # how alike two names must be for one to be taken as a slip for the other
MAX_SEED = 2**63 - 1
#: Anything that `read_count` takes, such as 5000, 1e6 or "2.5k".
Count = int | float | str
MAX_COUNT = 10**12
_WHOLE_NUMBER = re.compile(r"\s*[+-]?[0-9][0-9_]{0,40}(\.0)?([eE]\+?[0-9]{1,2})?\s*")
_SCALES = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "g": 9, "billion": 9}
_COUNT = re.compile(
    r"(?P<digits>[1-9]\d{0,2}(?:[,'\s]\d{3})+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d{1,3})?)\s*(?P<scale>[a-z]*)"
)
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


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


@lru_cache(maxsize=1000)
def _folded(name: str) -> str:
    return re.sub(r"[\s_.()'\u2010-\u2015\u2019-]", "", name).casefold()


def match_name(given: object, names: Iterable[str], what: str) -> str:
    """The name that `given` spells, whatever its case and punctuation.

    >>> match_name("Forty Thieves", ["forty-thieves", "robie"], "preset")
    'forty-thieves'
    """
    known = {_folded(name): name for name in names}
    folded = _folded(str(given)[:MAX_SPEC_LENGTH])
    if folded in known:
        return known[folded]
    nearest = get_close_matches(folded, known, n=1, cutoff=_CLOSE)
    nearest = nearest or [name for name in known if folded and name.startswith(folded)]
    guess = f"Did you mean '{known[nearest[0]]}'? " if nearest else ""
    choices = f"Choose from: {', '.join(known.values())}." if known else "There are none."
    raise InputError(f"Unknown {what} {quoted(given)}. {guess}{choices}")


def is_spelling_of(given: str, name: str) -> bool:
    return _folded(given) == _folded(name)


def match_keys(
    pairs: Mapping[str, Any] | Iterable[tuple[str, Any]], names: Iterable[str], what: str
) -> dict[str, Any]:
    """The same values under their proper names. A name given twice is ambiguous, so refused."""
    names = list(names)
    if type(pairs) is dict and pairs.keys() <= set(names):
        return dict(pairs)
    matched = {}
    for key, value in pairs.items() if isinstance(pairs, Mapping) else pairs:
        name = match_name(key, names, what)
        if name in matched:
            raise InputError(f"The {what} '{name}' is given twice. Keep one.")
        matched[name] = value
    return matched


def read_flag(value: object, name: str) -> bool:
    flag = _FLAGS.get(str(value).strip().lower())
    if flag is None:
        raise InputError(f"{name} must be true or false, not {quoted(value)}.")
    return flag


def read_number(value: object, name: str, low: int, high: int, also: str = "") -> int:
    number = None
    if type(value) is int:
        number = value
    elif isinstance(value, str) and re.fullmatch(_WHOLE_NUMBER, value):
        number = int(Decimal(value.replace("_", "")))
    elif isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
    elif isinstance(value, float | Decimal) and _is_small_and_whole(float(value)):
        number = int(value)  # a larger float may already have lost digits
    if number is None or not low <= number <= high:
        shown = quoted(value if number is None else number)
        raise InputError(f"{name} must be a whole number from {low} to {high}{also}, not {shown}.")
    return number


def _is_small_and_whole(value: float) -> bool:
    return value.is_integer() and abs(value) < 2**53


def read_seed(value: object) -> int:
    return read_number(value, "A seed", 0, MAX_SEED)


def read_count(value: object, name: str, most: int = MAX_COUNT) -> int:
    """A count from 1 to `most`: `1_000_000`, `1e6`, `1,000,000`, `1M`, `2.5k`.

    >>> read_count("2.5k", "deals"), read_count(1e6, "deals")
    (2500, 1000000)
    """
    text = quoted(value) if isinstance(value, int) else str(value).strip().lower()
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+|\d+,\d+\s*[a-z]+", text):
        raise InputError(
            f"{name} = {text} is ambiguous, because the separator could be a decimal point or "
            "mark the thousands. Write it in full, like 1500 or 1_000_000."
        )
    match = _COUNT.fullmatch(text) if len(text) <= 40 else None
    if match and match["scale"] in _SCALES:
        count = Decimal(re.sub(r"[,'_\s]", "", match["digits"])).scaleb(_SCALES[match["scale"]])
        if 1 <= count <= most and count == int(count):
            return int(count)
    examples = ", like 5000, 1e6 or 1M" if most == MAX_COUNT else ""
    raise InputError(
        f"{name} must be a whole number from 1 to {most:,}{examples}, "
        f"not {quoted(value.strip() if isinstance(value, str) else value)}."
    )


#: Tuning and training play seeds from here up. Every reported figure is from lower ones.
FIRST_TUNING_SEED = 2**62
