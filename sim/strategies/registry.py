"""The strategies that ship, their parameters, and the levels of play that they stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim.errors import InputError
from sim.family import ALL, read_card_count
from sim.parsing.specs import split_spec
from sim.parsing.values import MAX_COUNT, match_name, read_count, read_flag
from sim.solving.limits import DEFAULT_BUDGET, DEFAULT_CONFLICTS

_MOST_SLOWDOWN = 20  # from peeking
_PATIENCE = 5
_EFFORT = "how many positions it tries without finding a better one before it stops"


class Parameter(NamedTuple):
    default: bool | int
    meaning: str
    most: int = MAX_COUNT

    def read(self, value: object, name: str) -> bool | int | str:
        if isinstance(self.default, bool):
            return read_flag(value, name)
        return read_count(value, name, self.most)

    def fewer_games(self, games: int, value: Any) -> int:
        """How many games take as long with this value as `games` do with the default."""
        is_slower = not isinstance(value, bool) and value > self.default
        return games * self.default // value if is_slower else games


class CardCount(Parameter):
    """A number of cards from 0 up, or `all`."""

    def read(self, value: object, name: str) -> int | str:
        return read_card_count(value, name)

    def fewer_games(self, games: int, value: Any) -> int:
        return games // (_MOST_SLOWDOWN if value == ALL else min(2 * value + 1, _MOST_SLOWDOWN))


@dataclass(frozen=True)
class BuiltIn:
    """A strategy whose code each family supplies, through `Family.player`."""

    summary: str
    version: int = 1  # raise it whenever any game would be played differently
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    peeks: bool = False
    gives_verdicts: bool = False  # whether each of its games comes with a verdict on the deal
    is_compiled: bool = True  # if not, its module is in this folder, and serves every family
    tunable: bool = False  # whether a strategy file may give it weights
    shard_games: int = 20_000  # so that a shard takes seconds at most, at the default parameters
    #: How many times slower it is under rules that give `many_moves`.
    many_moves_slowdown: int = 1
    patience: int = 0  # the most card moves that it makes for each card in the pack; 0 is no limit


_TIPS = {
    "free_twins": Parameter(True, "free a card buried under its twin early"),
    "move_first": Parameter(True, "make every useful move before drawing"),
    "hold_space": Parameter(True, "keep an empty column until it can free a useful card"),
    "leave_long": Parameter(True, "don't clear a long column with a high card showing"),
    "low_home": Parameter(True, "send aces and twos home at once"),
    "hold_middle": Parameter(True, "hold middle ranks back from the foundations"),
    "borrow_back": Parameter(True, "take a card back from a foundation when that helps"),
    "feed_one": Parameter(True, "feed one foundation of a suit and hold the other back"),
}

BUILT_INS = {
    "random": BuiltIn("picks at random among the moves that make progress"),
    "tap": BuiltIn("only taps cards, so each one goes where an app would send it"),
    "greedy": BuiltIn("makes the first useful move that it sees, and never looks ahead"),
    "tips": BuiltIn(
        "follows the usual advice as fixed habits, and looks ahead only before it gives up",
        version=3,
        parameters=_TIPS,
        many_moves_slowdown=2,
        patience=_PATIENCE,
    ),
    "planner": BuiltIn(
        "looks ahead through the cards on show before each draw",
        version=3,
        parameters={
            "effort": Parameter(100, _EFFORT, most=10_000),
            "peek": CardCount(0, "how many of the stock's next cards it sees, as Undo allows"),
            "taps": Parameter(False, "send a card only where a tap would send it"),
            **{
                name: Parameter(name == "borrow_back", tip.meaning)
                for name, tip in _TIPS.items()
                if name not in ("free_twins", "feed_one")  # docs/strategies.md says why
            },
        },
        tunable=True,
        shard_games=500,
        many_moves_slowdown=4,
        patience=_PATIENCE,
    ),
    "expert": BuiltIn(
        "looks ahead, and tries its best plans against guesses at the unseen cards",
        version=3,
        parameters={
            "effort": Parameter(1000, _EFFORT, most=10_000),
            "samples": Parameter(250, "the most guesses on which a plan is tried", 10_000),
        },
        tunable=True,
        shard_games=10,
    ),
    "solver": BuiltIn(
        "sees every card, and searches for a win or for a proof that there is none",
        version=4,
        parameters={
            "budget": Parameter(DEFAULT_BUDGET, "the positions that the quick search may look at"),
            "deep": Parameter(
                False, "use the deep methods too; true unless only a budget is given"
            ),
            "conflicts": Parameter(
                DEFAULT_CONFLICTS, "the SAT solver's limit for each deal, in conflicts"
            ),
        },
        peeks=True,
        gives_verdicts=True,
        is_compiled=False,
        shard_games=10,
    ),
}


class Level(NamedTuple):
    strategy: str
    meaning: str


LEVELS = {
    "beginner": Level("tips", "follows the usual advice, and tries a few moves before giving up"),
    "casual": Level("planner+effort=1", "follows the advice, unless a move in sight is better"),
    "average": Level("planner+effort=3", "tries a few moves before drawing"),
    "strong": Level("planner", "works out each turn before drawing"),
    "perfect": Level("solver", "knows every card"),
}
FAIR_LEVELS = ("beginner", "casual", "average", "strong")
STAND_INS = "The levels are computer players that stand in for people, not measurements of people."


def level_of(label: str) -> str | None:
    """The level that a strategy stands for, if any, whatever its version."""
    today = re.sub(r"^(\w+)@\d+", r"\1", label)
    if today != label and today.startswith("solver"):  # which is deep only if it says so
        return "perfect" if today == "solver+deep=true" else None
    return next((name for name, level in LEVELS.items() if level.strategy == today), None)


def named_level(spec: str) -> str | None:
    """The level that a spec such as `Average+taps=true` starts with, if any."""
    try:
        return match_name(split_spec(spec, "average")[0], LEVELS, "level")
    except InputError:
        return None
