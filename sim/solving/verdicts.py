"""Whether a position can be won, with every card known."""

from collections.abc import Iterable
from dataclasses import dataclass

from sim.errors import InputError
from sim.moves import Move, move_from_code
from sim.parsing.values import quoted
from sim.position import Position, require_position
from sim.solving.limits import Progress, SearchLimits, SearchResult

#: The positions that `way_out` may look at.
_WAY_OUT_BUDGET = 20_000
_BY_VERDICT = {"unwinnable": "no_way_out", "winnable": "win_still_there", "unknown": "unknown"}
WAYS_OUT = list(_BY_VERDICT.values())


@dataclass(frozen=True)
class Solution:
    """`winnable` with the moves of a win; `unwinnable`, which is proved; or else `unknown`."""

    verdict: str
    moves: list[Move]
    positions: int  # how many were looked at
    conflicts: int = 0  # how many the SAT solver met


def solve(
    position: Position,
    budget: int | str | None = None,
    deep: bool | None = None,
    *,
    conflicts: int | str | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Decide whether a position can be won.

    If the quick search gives no verdict, the solver goes on to its deep methods. Given only a
    `budget`, it stops when the quick search has looked at about that many positions. `deep`
    overrides either. `conflicts` limits the SAT solver, which is one of the deep methods.

    A search takes under 1 GB, and gives the same result on any machine.

    >>> solve(Position.deal("robie", 1)).verdict
    'winnable'
    """
    require_position(position)
    require_progress(progress)
    return solution_of(
        position, decide(position, SearchLimits.read(budget, deep, conflicts), progress)
    )


def require_progress(value: object) -> None:
    if value is not None and not callable(value):
        raise InputError(f"progress must be a function of (words, share), not {quoted(value)}.")


def decide(
    position: Position, limits: SearchLimits, progress: Progress | None = None
) -> SearchResult:
    return position.rules.family.solver.decide(position, limits, progress)


def shortened(position: Position, win: Iterable[Move]) -> list[Move]:
    return position.rules.family.solver.shortened(position, win)


def solution_of(position: Position, result: SearchResult) -> Solution:
    moves = line_of(position, result) if result.verdict == "winnable" else []
    return Solution(result.verdict, moves, result.positions, result.conflicts)


def line_of(position: Position, result: SearchResult) -> list[Move]:
    """A result's steps as ordinary moves."""
    moves = list(
        map(move_from_code, position.rules.family.solver.steps_to_moves(position, result.steps))
    )
    return shortened(position, moves) if result.verdict == "winnable" else moves


def way_out(final_position: Position) -> str:
    """Whether a lost game really had no way out, with every card known. One of `WAYS_OUT`."""
    return _BY_VERDICT[decide(final_position, SearchLimits(_WAY_OUT_BUDGET)).verdict]
