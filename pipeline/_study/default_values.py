"""The values of an option that are worth trying, for a study that does not list its own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sim import InputError, Rules
from sim._codes import BUILDS, SPACES

DEFAULT_VALUES = "usual"


def values_to_try(base: Rules, option: str) -> list[Any]:
    """The option's value in `base`, followed by the nearby values that give a valid rule set."""
    return list(dict.fromkeys([getattr(base, option), *_possible(base, option)]))


def _possible(base: Rules, option: str) -> Iterator[Any]:
    deepest = max(base.column_depths)
    values: dict[str, Any] = {
        "decks": (1, 2, 3),
        "ranks": (9, 11, 13),
        "columns": [base.columns + step for step in (-2, -1, 1, 2)],
        "depth": (deepest - 1, deepest + 1, 2 if deepest == 0 else deepest),
        "face_down": (0, 1, deepest - 1),
        "build": BUILDS,
        "spaces": SPACES,
        "draw": (1, 2, 3),
        "redeals": (0, 1, 2, "unlimited"),
    }
    for value in values.get(option, (False, True)):
        with suppress(InputError):
            yield getattr(base.replace(**{option: value}), option)
