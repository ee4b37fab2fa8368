"""Levels of play, and the strategy that stands for each. docs/strategies.md has the evidence."""

import re
from typing import NamedTuple

from sim._errors import InputError
from sim._parsing import match_name, split_spec


class Level(NamedTuple):
    strategy: str
    meaning: str


LEVELS = {
    "beginner": Level("tips", "follows the usual advice, and searches only before giving up"),
    "average": Level("planner+effort=3", "tries a few moves before drawing"),
    "strong": Level("planner", "works out each turn before drawing"),
    "perfect": Level("solver+deep=true", "knows every card"),
}
FAIR_LEVELS = ("beginner", "average", "strong")
STAND_INS = "The levels are computer players that stand in for people, not measurements of people."


def level_of(label: str) -> str | None:
    """The level that a strategy stands for, if any, whatever its version."""
    today = re.sub(r"^(\w+)@\d+", r"\1", label)
    return next((name for name, level in LEVELS.items() if level.strategy == today), None)


def named_level(spec: str) -> str | None:
    """The level that a spec such as `Average+taps=true` starts with, if any."""
    try:
        return match_name(split_spec(spec, "average")[0], LEVELS, "level")
    except InputError:
        return None
