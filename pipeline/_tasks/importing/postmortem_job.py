"""A worker's job: the post-mortem of one imported game."""

from typing import Any

from sim import Game
from sim._solver import Known, SearchLimits, examine_line


def examine(game_id: str, game: Game, known: Known, effort: SearchLimits) -> dict[str, Any]:
    found = examine_line(game.start, game.moves, effort, known, None)
    return vars(found) | {
        "id": game_id,
        "winning_line": " ".join(found.winning_line) or None,
        "budget": effort.budget,
        "conflicts": effort.conflicts if effort.deep else None,
    }
