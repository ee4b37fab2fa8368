"""Games that were played elsewhere: checking their moves, and logging them as our own are."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim._codes import MAX_LEGAL_MOVES, MAX_PLIES, Move, move_from_code
from sim._compile import Array
from sim._engine import UNDO, Board, Followed, Lines, filled, follow_actions, new_lines, new_table
from sim._errors import InputError
from sim._parsing import quoted
from sim._position import Position
from sim._strategies.players.script import log_lines

_BETWEEN_MOVES = str.maketrans(dict.fromkeys(",;|\"'[]", " "))


class RecordedGame(NamedTuple):
    start: Position
    line: Array  # the codes of the moves that stood at the end
    undos: int = 0
    peeked: bool = False  # whether the player saw a new card and then went back
    abandoned: bool = False


class BadMoveError(InputError):
    def __init__(self, number: int, reason: object) -> None:
        super().__init__(str(reason))
        self.number = number  # from 1, with undos counted


def read_actions(moves: object) -> Array:
    """The codes of moves and undos, given as a list or in one text."""
    if not isinstance(moves, str | list):
        raise InputError(f"moves must be a list or text, not {quoted(moves)}.")
    words = moves if isinstance(moves, list) else moves.translate(_BETWEEN_MOVES).split()
    if len(words) > MAX_PLIES:
        raise InputError(f"It has {len(words):,} moves, and the limit is {MAX_PLIES:,}.")
    codes: list[int] = []
    try:
        codes += map(_action, map(str, words))  # after an error, it has those before the bad one
    except InputError as error:
        raise BadMoveError(len(codes) + 1, error) from None
    return np.array(codes, np.uint16)


@lru_cache(maxsize=50_000)
def _action(word: str) -> int:
    return UNDO if word.strip().lower() == "undo" else Move(word)._code


def checked_game(start: Position, actions: Array) -> RecordedGame:
    """Raises `BadMoveError` at the first action that is not allowed."""
    boards, line = np.empty(len(actions) + 1, Board.dtype), np.empty(len(actions), np.uint16)
    boards[0] = start._board
    followed, scratch = Followed.new(), np.empty(MAX_LEGAL_MOVES, np.uint16)
    follow_actions(boards, start._hidden, actions, line, scratch, followed)
    done, plies = int(followed.actions), int(followed.plies)
    if done < len(actions):
        try:
            if actions[done] == UNDO:
                raise InputError("There is no move left to undo.")
            Position(start.rules, boards[plies], start._hidden).play(
                move_from_code(int(actions[done]))
            )
        except InputError as error:
            raise BadMoveError(done + 1, error) from None
    flags = bool(followed.peeked), bool(followed.abandoned)
    return RecordedGame(start, line[:plies], int(followed.undos), *flags)


def logged(games: Sequence[RecordedGame]) -> Lines:
    """The log of games of one rule set, whose lines are known to be legal."""
    scripts = [game.line for game in games]
    lines = new_lines(len(games), sum(map(len, scripts)), log=True)
    log_lines([game.start for game in games], scripts, new_table(games[0].start.rules), lines)
    return filled(lines, len(games))
