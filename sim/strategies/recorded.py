"""Games that were played elsewhere: checking their moves, and logging them as our own are."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sim.cards import MAX_PLIES, UNDO
from sim.compile.record import Array
from sim.errors import InputError
from sim.game import Game
from sim.log import Finish, Lines, RecordedGame, filled, new_lines
from sim.moves import CARD_NAMES, Move, move_from_code
from sim.parsing.values import quoted
from sim.position import Position

_BETWEEN_MOVES = str.maketrans(dict.fromkeys(",;|\"'[]{}()", " "))


class BadMoveError(InputError):
    def __init__(self, number: int, reason: object) -> None:
        super().__init__(str(reason))
        self.number = number  # from 1, with undos counted


def split_moves(text: str) -> list[str]:
    """The words of a list of moves, however a program has printed it."""
    return text.translate(_BETWEEN_MOVES).split()


def read_actions(moves: object) -> Array:
    """The codes of moves and undos, given as a list or in one text."""
    if not isinstance(moves, str | list):
        raise InputError(f"moves must be a list or text, not {quoted(moves)}.")
    words = moves if isinstance(moves, list) else split_moves(moves)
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


def checked_game(start: Position, actions: Array, finish: Finish = Finish.NONE) -> RecordedGame:
    """Raises `BadMoveError` at the first action that is not allowed."""
    follow = start.rules.family.engine.follow
    game, done = follow(start, actions, finish)
    if done < len(actions):
        game, _ = follow(start, actions, Finish.NONE)
        try:
            if actions[done] == UNDO:
                raise InputError("There is no move left to undo.")
            start._after(game.line.tolist()).play(move_from_code(int(actions[done])))
        except InputError as error:
            raise BadMoveError(done + 1, error) from None
        raise BadMoveError(done + 1, f"A game may have at most {MAX_PLIES:,} single moves.")
    return game


def as_single_moves(position: Position, move: Move) -> list[Move]:
    """The move itself, or those that carry its run card by card. Raises `BadMoveError`."""
    game = checked_game(position, np.array([move._code], np.uint16))
    return list(map(move_from_code, game.line.tolist()))


def logged(games: Sequence[RecordedGame]) -> Lines:
    """The log of games of one rule set, whose lines are known to be legal."""
    scripts = [game.line for game in games]
    lines = new_lines(len(games), sum(map(len, scripts)), log=True)
    rules = games[0].start.rules
    engine = rules.family.engine
    engine.log_lines([game.start for game in games], scripts, engine.new_table(rules), lines)
    return filled(lines, len(games))


def end_of(game: Game) -> dict[str, Any]:
    """Its `won`, `ending`, `home`, `cause`, `key_card`, `key_depth` and `wanted` cards."""
    line = np.array([move._code for move in game.moves], np.uint16)
    [facts] = logged([RecordedGame(game.start, line)]).facts
    wanted = {CARD_NAMES[card] for card in facts["wanted_card"][: facts["wanted"]].tolist()}
    causes = {cause.code: name for name, cause in game.start.rules.family.causes.items()}
    return {
        "won": game.won,
        "ending": game.ending,
        "home": int(facts["home"]),
        "cause": None if game.won else causes[int(facts["cause"])],
        "key_card": CARD_NAMES.get(int(facts["key_card"])),
        "key_depth": None if game.won else int(facts["key_depth"]),
        "wanted": sorted(wanted),
    }
