"""A planner that tries its best plans against guesses at the unseen cards before it picks one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim._engine.board import Board, is_won
from sim._engine.jit import inline, kernel
from sim._engine.loop import Lines, Table, Turn, play_games
from sim._players.planning import Mood, choose_by_plan
from sim._rules import Rules
from sim._search.foresight import Mind, foresee, new_mind, turned_up
from sim._search.rollouts import Trials, best_in_trials, new_trials, renew_allowance
from sim._styles import fair_style, kind_of


class Expert(NamedTuple):
    mind: Mind
    mood: Mood
    trials: Trials


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Expert:
    style = fair_style(kind_of(rules)) | parameters.get("weights", {})
    trials = new_trials(rules, style, parameters["samples"])
    return Expert(new_mind(rules, style, parameters["effort"]), Mood.new(), trials)


@kernel
def play(player: Expert, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, expert: Expert, turn: Turn) -> int:
    if turn.ply == 0:
        renew_allowance(expert.trials)
    return choose_by_plan(_decide, board, expert, expert.mind, expert.mood, turn)


@inline
def _decide(board: Board, expert: Expert, pressed: bool) -> int:
    best = foresee(board, expert.mind, pressed)
    reached = expert.mind.frontier.boards[best]
    if pressed or is_won(reached) or turned_up(reached):
        return best
    return best_in_trials(expert.mind, best, expert.trials)
