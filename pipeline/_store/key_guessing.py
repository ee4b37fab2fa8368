"""Working out a definition from its key alone, for a store of format 1 that has lost its catalog.

Such a store's files have no description in their footers. But a key starts with up to 40 characters
of the label, and ends with a hash of the definition. So we try the labels that start that way, and
the hash says which is right. This finds rule sets and built-in strategies, but not users' own.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from pipeline._store.catalog import (
    SLUG_LENGTH,
    Definition,
    digest,
    rules_definition,
    slug,
    source_definition,
)
from sim import InputError, Rules, Strategy
from sim._codes import BUILDS, SPACES
from sim._rules import OPTIONS, presets
from sim._strategies import BUILT_INS

_CHANGES_PAST_THE_CUT = 2  # how many options are guessed that the key has no room to show
_WORDS = {"build": BUILDS, "spaces": SPACES}


@cache
def guess_definition(key: str) -> Definition | None:
    start = key.rpartition("-")[0]
    guesses = (guess for make in (_strategies, _rule_sets) for guess in make(start))
    return next((guess for guess in guesses if key.endswith(digest(guess))), None)


def _rule_sets(start: str) -> Iterator[Definition]:
    numbers = [*map(str, range(17)), "unlimited", *_numbers_in(start)]
    values = {
        name: _WORDS.get(name) or _values_like(option.default, numbers)
        for name, option in OPTIONS.items()
    }
    for label in _labels(start, presets(), values):
        with suppress(InputError):
            yield rules_definition(Rules.parse(label))


def _strategies(start: str) -> Iterator[Definition]:
    for name, built_in in BUILT_INS.items():
        values = {
            key: _values_like(parameter.default, _numbers_in(start))
            for key, parameter in built_in.parameters.items()
        }
        for label in _labels(start, [name], values):
            with suppress(InputError):
                yield from _as_in_each_release(Strategy.parse(label))


def _as_in_each_release(strategy: Strategy) -> Iterator[Definition]:
    """An earlier release may have had an earlier version, and only the first parameters."""
    parameters = list(strategy.parameters.items())
    for version in range(1, strategy.version + 1):
        definition = source_definition(replace(strategy, version=version))
        for count in range(len(parameters) + 1):
            yield definition | {"parameters": dict(parameters[:count])}


def _values_like(default: object, numbers: Sequence[str]) -> Sequence[str]:
    return ("false", "true") if isinstance(default, bool) else list(dict.fromkeys(numbers))


def _numbers_in(start: str) -> list[str]:
    return [numbers.replace("-", ",") for numbers in re.findall(r"\d+(?:-\d+)*", start)]


def _labels(start: str, names: Iterable[str], values: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The labels whose keys would begin with `start`, the shortest first."""
    waiting = deque((name, list(values), 0) for name in names)
    while waiting:
        label, later, past_the_cut = waiting.popleft()
        written = slug(label)
        if fits := written[:SLUG_LENGTH].strip("-") == start:
            yield label
        is_cut = fits and len(written) >= SLUG_LENGTH - 1
        if start.startswith(f"{written}-") or (is_cut and past_the_cut < _CHANGES_PAST_THE_CUT):
            waiting += (
                (f"{label}+{name}={value}", later[index + 1 :], past_the_cut + is_cut)
                for index, name in enumerate(later)
                for value in values[name]
            )
