"""Games that were played elsewhere: checking their moves, and logging them as our own are."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from sim.cards import MAX_PLIES, UNDO
from sim.compile.record import Array
from sim.errors import InputError
from sim.game import Game
from sim.log import GameLog, Lines, RecordedGame, filled, new_lines
from sim.moves import CARD_NAMES, Move, move_from_code
from sim.parsing.values import quoted
from sim.position import Position
from sim.rules import Rules

_BETWEEN_MOVES = str.maketrans(dict.fromkeys(",;|\"'[]{}()", " "))
#: The words that have been met so far, as we spell them. Looking these up is quickest.
_usual_codes = {"undo": UNDO}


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
    words = list(map(str, moves)) if isinstance(moves, list) else split_moves(moves)
    if len(words) > MAX_PLIES:
        raise InputError(f"It has {len(words):,} moves, and the limit is {MAX_PLIES:,}.")
    with suppress(KeyError):
        return np.fromiter(map(_usual_codes.__getitem__, words), np.uint16, len(words))
    codes: list[int] = []
    try:
        codes.extend(map(_action, words))  # after an error, it has those before the bad one
    except InputError as error:
        raise BadMoveError(len(codes) + 1, error) from None
    return np.array(codes, np.uint16)


@lru_cache(maxsize=50_000)
def _action(word: str) -> int:
    if word.strip().lower() == "undo":
        return UNDO
    move = Move(word)
    _usual_codes[str(move)] = move._code
    return move._code


def followed(rules: Rules, logs: Sequence[GameLog]) -> list[RecordedGame]:
    """Give each of these games to `check` before you trust it."""
    return rules.family.engine.follow(rules, logs) if logs else []


def check(game: RecordedGame, actions: Array) -> RecordedGame:
    """Raises `BadMoveError` at the first action that is not allowed."""
    if game.legal == len(actions):
        return game
    try:
        if (action := int(actions[game.legal])) == UNDO:
            raise InputError("There is no move left to undo.")
        game.start._after(game.line.tolist()).play(move_from_code(action))
    except InputError as error:
        raise BadMoveError(game.legal + 1, error) from None
    raise BadMoveError(game.legal + 1, f"A game may have at most {MAX_PLIES:,} single moves.")


def as_single_moves(position: Position, move: Move) -> list[Move]:
    """The move itself, or those that carry its run card by card. Raises `BadMoveError`."""
    log = GameLog(position._layout, np.array([move._code], np.uint16))
    [game] = followed(position.rules, [log])
    return list(map(move_from_code, check(game, log.actions).line.tolist()))


def logged(games: Sequence[RecordedGame]) -> Lines:
    """The log of games of one rule set, whose lines are known to be legal."""
    scripts = [game.line for game in games]
    lines = new_lines(len(games), sum(map(len, scripts)), log=True)
    rules = games[0].start.rules
    engine = rules.family.engine
    engine.log_lines([game.start for game in games], scripts, engine.new_table(rules), lines)
    return filled(lines, len(games))


def end_of(game: Game) -> dict[str, Any]:
    """Its `wanted` cards, its `suits_started`, and the view `games`' columns on how it ended."""
    line = np.array([move._code for move in game.moves], np.uint16)
    [facts] = logged([RecordedGame(game.start, line)]).facts
    wanted = {CARD_NAMES[card] for card in facts["wanted_card"][: facts["wanted"]].tolist()}
    causes = {cause.code: name for name, cause in game.start.rules.family.causes.items()}
    return {
        "won": game.won,
        "ending": game.ending,
        **{name: int(facts[name]) for name in ("home", "face_down", "breaks", "last_space_stock")},
        "cause": None if game.won else causes[int(facts["cause"])],
        "key_card": CARD_NAMES.get(int(facts["key_card"])),
        "key_depth": None if game.won else int(facts["key_depth"]),
        "wanted": sorted(wanted),
        "suits_started": {top[1] for top in game._last_position().to_dict()["foundations"]},
    }
