"""A user's function as a strategy: `choose(view, moves)` returns a move, or None to stop."""

import inspect
import random
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim import _whereabouts
from sim._codes import CARD_CODES, DRAW, MAX_PLIES, REDEAL, STOCK, WASTE
from sim._engine.loop import AS_IT_STANDS, Lines, Table
from sim._errors import InputError, StrategyError, quoted
from sim._notation import Move
from sim._players.script import play_scripts
from sim._position import Position
from sim._rules import Rules
from sim._sources import load_function, what_raised
from sim._view import View

#: So many moves of cards in a row without progress are taken for an endless shuffle.
MAX_IDLE_MOVES = 1000


class Guest(NamedTuple):
    rules: Rules
    label: str
    choose: Callable[[View, list[Move]], Move | str | None]


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Guest:
    if "source" not in parameters:
        return Guest(rules, parameters["label"], parameters["function"])
    label, arguments = parameters["label"], parameters["arguments"]
    choose = load_function(parameters["source"])
    try:
        if arguments:
            inspect.signature(choose).bind_partial(None, None, **arguments)
    except TypeError as error:
        raise InputError(
            f"{label} cannot be called: it {error}. Check the names after +."
        ) from None
    return Guest(rules, label, partial(choose, **arguments))


def play(guest: Guest, table: Table, first_seed: int, lines: Lines) -> int:
    if not len(lines.endings):
        View.of(Position.deal("robie", 0)).after("draw")  # to compile its kernels
    with _keeping_dice():
        return play_scripts(
            lambda start, seed: (_line(guest, start, seed), {}),
            guest.rules,
            table,
            first_seed,
            lines,
        )


def _line(guest: Guest, position: Position, seed: int) -> list[int]:
    line: list[int] = []
    memory: dict[Any, Any] = {}
    watch, dice = _Watch(position), 0
    try:
        while (moves := position.legal_moves()) and len(line) < MAX_PLIES:
            _whereabouts.note(seed, len(line))
            dice = _roll(dice, position)
            move = _ask(guest, View.of(position, len(line), memory), moves)
            if move is None or (move._code == REDEAL and watch.pass_was_idle):
                break
            try:
                position = position.play(move)
            except InputError as error:
                raise StrategyError(f"chose a move that it may not: {error}") from None
            line.append(move._code)
            watch.note(move, position)
    except StrategyError as error:
        deal = "" if seed == AS_IT_STANDS else f"seed {seed}, "
        message = f"{guest.label} ({guest.rules}, {deal}ply {len(line)}) {error}"
        raise StrategyError(message) from error.__cause__
    finally:
        _whereabouts.clear()
    return line


def _ask(guest: Guest, view: View, moves: list[Move]) -> Move | None:
    try:
        answer = guest.choose(view, moves)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{what_raised(error)}.") from error
    try:
        return None if answer is None else Move(answer)
    except InputError:
        raise StrategyError(
            f"returned {quoted(answer)}, which is not a move. Return one of the moves, or None."
        ) from None


class _Watch:
    """Tells when a game has stopped getting anywhere."""

    def __init__(self, start: Position) -> None:
        self._most_home, self._fewest_out = start.home, _out_of_reach(start)
        self._idle_moves = 0
        #: Whether a whole pass through a stock that it had already seen changed nothing.
        self.pass_was_idle = False

    def note(self, move: Move, after: Position) -> None:
        if move._code != DRAW:
            self.pass_was_idle = move._code == REDEAL
        if after.home > self._most_home or _out_of_reach(after) < self._fewest_out:
            self._most_home = max(self._most_home, after.home)
            self._fewest_out, self._idle_moves = _out_of_reach(after), 0
        elif move.card:
            self._idle_moves += 1
        if self._idle_moves == MAX_IDLE_MOVES:
            raise StrategyError(
                f"shuffles cards without end: its last {MAX_IDLE_MOVES:,} moves, such as {move}, "
                "took no further card home, off the waste or face up. Have it draw, or return "
                "None, when no move helps."
            )


def _out_of_reach(position: Position) -> int:
    board = position._board
    return int(board.height[STOCK]) + int(board.height[WASTE]) + sum(board.face_down.tolist())


def _roll(dice: int, position: Position) -> int:
    """Seed Python's and NumPy's shared generators from the cards seen so far, so games repeat."""
    board = position._board
    in_sight = struct.pack("<qqB", board.tops, board.wanted, board.top[WASTE] % CARD_CODES)
    dice = zlib.crc32(in_sight, dice)
    random.seed(dice)
    np.random.seed(dice)
    return dice


@contextmanager
def _keeping_dice() -> Iterator[None]:
    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
