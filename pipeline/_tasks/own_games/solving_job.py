"""A worker's job: solving one of a user's deals."""

from typing import Any

from sim import Position, play
from sim._solver import SearchLimits, decide, shortened, solution_of
from sim._strategies import difficulty


def solve_deal(number: int, start: Position, effort: SearchLimits) -> tuple[int, dict[str, Any]]:
    """Returns `number` with the deal's row, since results arrive in any order."""
    found = solution_of(start, decide(start, effort))
    verdict, moves = found.verdict, found.moves
    if verdict == "unknown" and (game := play(start, "planner")).won:
        verdict, moves = "winnable", shortened(start, game.moves)
    return number, {
        "verdict": verdict,
        "difficulty": None if verdict == "unwinnable" else difficulty(start),
        "moves": list(map(str, moves)),
        "positions": found.positions,
    }
