"""Matching names as people type them, in any case and with any punctuation."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from sim._errors import InputError
from sim._parsing.arguments import quoted

MAX_SPEC_LENGTH = 1000


@lru_cache(maxsize=1000)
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
