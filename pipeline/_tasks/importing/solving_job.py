"""A worker's job: solving a few of a user's deals."""

from collections.abc import Sequence
from typing import Any

from sim import Position, play
from sim._solver import SearchLimits, decide, shortened, solution_of
from sim._strategies import difficulty


def solved_deals(
    deals: Sequence[tuple[int, Position]], effort: SearchLimits
) -> list[tuple[int, dict[str, Any]]]:
    return [(number, _solved(start, effort)) for number, start in deals]


def _solved(start: Position, effort: SearchLimits) -> dict[str, Any]:
    found = solution_of(start, decide(start, effort))
    verdict, moves = found.verdict, found.moves
    if verdict == "unknown" and (game := play(start, "planner")).won:
        verdict, moves = "winnable", shortened(start, game.moves)
    return {
        "verdict": verdict,
        "difficulty": None if verdict == "unwinnable" else difficulty(start),
        "moves": list(map(str, moves)),
        "positions": found.positions,
    }
