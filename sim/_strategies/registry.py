"""The strategies that ship, and their parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim._codes import MAX_CARDS
from sim._parsing import MAX_COUNT, read_count, read_flag, read_number
from sim._solver import DEFAULT_BUDGET, DEFAULT_CONFLICTS

ALL = "all"
_MOST_SLOWDOWN = 20  # from peeking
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
        if str(value).strip().lower() == ALL:
            return ALL
        return read_number(value, name, 0, MAX_CARDS, f", or {ALL}")

    def fewer_games(self, games: int, value: Any) -> int:
        return games // (_MOST_SLOWDOWN if value == ALL else min(2 * value + 1, _MOST_SLOWDOWN))


@dataclass(frozen=True)
class BuiltIn:
    """A strategy whose code is the module of the same name in `sim._strategies.players`."""

    summary: str
    version: int = 1  # raise it whenever any game would be played differently
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    peeks: bool = False
    tunable: bool = False  # whether a strategy file may give it weights
    shard_games: int = 20_000  # so that a shard takes seconds at most, at the default parameters
    #: How many times slower it is where several packs build across suits, which gives many moves.
    mixed_suit_slowdown: int = 1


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
        "follows eight common tips as fixed habits, and looks ahead only before it gives up",
        version=2,
        parameters=_TIPS,
        mixed_suit_slowdown=20,
    ),
    "planner": BuiltIn(
        "looks ahead through the cards on show before each draw",
        version=2,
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
        mixed_suit_slowdown=4,
    ),
    "expert": BuiltIn(
        "looks ahead, and tries its best plans against guesses at the unseen cards",
        version=2,
        parameters={
            "effort": Parameter(1000, _EFFORT, most=10_000),
            "samples": Parameter(64, "the most guesses on which a plan is tried", 10_000),
        },
        tunable=True,
        shard_games=10,
    ),
    "solver": BuiltIn(
        "sees every card, and searches for a win or for a proof that there is none",
        version=3,
        parameters={
            "budget": Parameter(DEFAULT_BUDGET, "the most positions to look at in a deal"),
            "deep": Parameter(
                False, "continue with the deep solver if the quick search cannot decide"
            ),
            "conflicts": Parameter(
                DEFAULT_CONFLICTS, "the deep solver's limit for each deal, in SAT conflicts"
            ),
        },
        peeks=True,
        shard_games=10,
    ),
}
