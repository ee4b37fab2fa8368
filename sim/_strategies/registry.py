"""The strategies that ship, and their parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sim._parsing import MAX_COUNT, read_count, read_flag
from sim._solver import DEFAULT_BUDGET, DEFAULT_CONFLICTS

_EFFORT = "how many positions it tries without finding a better one before it stops"


class Parameter(NamedTuple):
    default: bool | int
    meaning: str
    most: int = MAX_COUNT

    def read(self, value: object, name: str) -> bool | int:
        if isinstance(self.default, bool):
            return read_flag(value, name)
        return read_count(value, name, self.most)


@dataclass(frozen=True)
class BuiltIn:
    """A strategy whose code is the module of the same name in `sim._strategies.players`."""

    summary: str
    version: int = 1  # raise it whenever any game would be played differently
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    peeks: bool = False
    tunable: bool = False  # whether a strategy file may give it weights
    shard_games: int = 20_000  # so that a shard takes seconds at most, at the default parameters


BUILT_INS = {
    "random": BuiltIn("picks at random among the moves that make progress"),
    "tap": BuiltIn("only taps cards, so each one goes where an app would send it"),
    "greedy": BuiltIn("makes the first useful move that it sees, and never looks ahead"),
    "tips": BuiltIn(
        "follows eight common tips as fixed habits, and never looks ahead",
        parameters={
            "free_twins": Parameter(True, "free a card buried under its twin early"),
            "move_first": Parameter(True, "make every useful move before drawing"),
            "hold_space": Parameter(True, "keep an empty column for a card that earns it"),
            "leave_long": Parameter(True, "don't clear a long column with a high card showing"),
            "low_home": Parameter(True, "send aces and twos home at once"),
            "hold_middle": Parameter(True, "hold middle ranks back from the foundations"),
            "borrow_back": Parameter(True, "take a card back from a foundation when that helps"),
            "feed_one": Parameter(True, "feed one foundation of a suit and hold the other back"),
        },
    ),
    "planner": BuiltIn(
        "looks ahead through the cards on show before each draw",
        parameters={"effort": Parameter(100, _EFFORT, most=10_000)},
        tunable=True,
        shard_games=500,
    ),
    "expert": BuiltIn(
        "looks ahead, and tries its best plans against guesses at the unseen cards",
        parameters={
            "effort": Parameter(1000, _EFFORT, most=10_000),
            "samples": Parameter(64, "the most guesses on which a plan is tried", 10_000),
        },
        tunable=True,
        shard_games=10,
    ),
    "solver": BuiltIn(
        "sees every card, and searches for a win or for a proof that there is none",
        version=2,
        parameters={
            "budget": Parameter(DEFAULT_BUDGET, "the most positions to look at in a deal"),
            "deep": Parameter(False, "go on with slower methods when that gives no verdict"),
            "conflicts": Parameter(
                DEFAULT_CONFLICTS, "with deep, the SAT solver's limit in a deal"
            ),
        },
        peeks=True,
        shard_games=10,
    ),
}
