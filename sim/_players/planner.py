"""Searches the moves before the next card is seen, and draws from the position that scores best."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim._engine.board import Board
from sim._engine.jit import inline, kernel
from sim._engine.loop import Lines, Table, Turn, play_games
from sim._players.planning import Mood, choose_by_plan
from sim._rules import Rules
from sim._search.foresight import Mind, foresee, new_mind
from sim._styles import fair_style, kind_of


class Planner(NamedTuple):
    mind: Mind
    mood: Mood


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Planner:
    style = fair_style(kind_of(rules)) | parameters.get("weights", {})
    return Planner(new_mind(rules, style, parameters["effort"]), Mood.new())


@kernel
def play(player: Planner, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, planner: Planner, turn: Turn) -> int:
    return choose_by_plan(_decide, board, planner, planner.mind, planner.mood, turn)


@inline
def _decide(board: Board, planner: Planner, pressed: bool) -> int:
    return foresee(board, planner.mind, pressed)
