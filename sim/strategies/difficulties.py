"""How hard a deal is for a player who cannot see the hidden cards."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from statistics import fmean

from sim.position import Position
from sim.rules import Rules
from sim.strategies.playing import Player, compiled_player, play_with
from sim.strategies.registry import BUILT_INS
from sim.strategies.strategy import Strategy

#: Each grade is a band of difficulty, which ends just below this score.
GRADES = {"easy": 50, "medium": 85, "hard": inf}
GRADING_PLAYERS = ("tap", "greedy", "tips", "planner")
PLAYS = range(40)  # by `planner`, of which half are average and half strong
_NEEDS_NO_THOUGHT = 20
_EFFORTS = (2, 3, 5, 8, 12, 20, 35, 60, 100, 150)


def difficulty(position: Position) -> float:
    """From 0 to 100, by the share of varied fair plays that lose.

    Beginners, average players and strong ones each count for a third. A deal that is won by just
    tapping, or by taking the first useful move, scores up to 20, and any other from there up.
    """

    def losses(shares: list[float]) -> float:
        """A loss counts less for its cards home, to put in order the deals that all plays lose."""
        return fmean(0 if share == 1 else 1 - share / 10 for share in shares)

    def shares_of(names: Iterable[str]) -> list[float]:
        players = (compiled_player(position.rules, Strategy.parse(name)) for name in names)
        return [play_with(player, position)[1].home / position.rules.cards for player in players]

    tips = BUILT_INS["tips"].parameters.keys() - position.rules.family.lacks.keys()
    beginners = ["tips", *(f"tips+{tip}=false" for tip in sorted(tips))]
    lost = (losses(shares_of(beginners)) + 2 * losses(shares_home(position, PLAYS))) / 3
    if 1 in shares_of(["tap", "greedy"]):
        return round(_NEEDS_NO_THOUGHT * lost, 1)
    return round(_NEEDS_NO_THOUGHT + (100 - _NEEDS_NO_THOUGHT) * lost, 1)


def grade_of(score: float) -> str:
    return next(grade for grade, below in GRADES.items() if score < below)


def shares_home(position: Position, plays: range) -> list[float]:
    """For each play, the share of the cards that reach the foundations."""
    rules = position.rules
    return [play_with(_player(rules, n), position)[1].home / rules.cards for n in plays]


@lru_cache(maxsize=len(PLAYS))
def _player(rules: Rules, number: int) -> Player:
    """A `planner` with its own effort, which also judges positions a little differently."""
    planner = Strategy.parse(f"planner+effort={_EFFORTS[number % len(_EFFORTS)]}")
    return compiled_player(rules, planner, variation=number + 1)
