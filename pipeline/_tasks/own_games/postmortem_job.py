"""A worker's job: the post-mortem of one imported game."""

from typing import Any

from pipeline._tasks.running.postmortem_job import stored_columns
from sim import Game
from sim._solver import Known, SearchLimits, examine_line


def examine(game_id: str, game: Game, known: Known, effort: SearchLimits) -> dict[str, Any]:
    found = examine_line(game.start, game.moves, effort, known, None)
    return stored_columns(found, effort) | {"id": game_id}
