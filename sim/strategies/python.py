"""A user's function as a strategy: `choose(view, moves)` returns a move, or None to stop."""

import inspect
import random
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim.cards import DRAW, MAX_PLIES, REDEAL
from sim.errors import InputError, StrategyError
from sim.log import NO_DEAL, Lines
from sim.moves import Move
from sim.parsing.values import quoted
from sim.position import Position
from sim.rules import Rules
from sim.strategies.crash_position import LOADING, clear_crash_position, note_crash_position
from sim.strategies.dependencies import DataFiles, noting_reads, unknown_read
from sim.strategies.functions import unpickle_function
from sim.strategies.playing import play_scripts
from sim.strategies.python_files import load_function, what_raised
from sim.view import View

#: After this many card moves in a row without progress, the strategy is taken to be in a loop.
MAX_IDLE_MOVES = 1000


class UserFunction(NamedTuple):
    rules: Rules
    label: str
    choose: Callable[[View, list[Move]], Move | str | None]
    data: DataFiles | None  # None for a function whose games are not stored


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> UserFunction:
    note_crash_position(LOADING, 0)
    try:
        return UserFunction(
            rules, parameters["label"], _function_of(parameters), parameters.get("data")
        )
    finally:
        clear_crash_position()


def _function_of(parameters: Mapping[str, Any]) -> Callable[..., Any]:
    if "pickled" in parameters:
        return unpickle_function(parameters["pickled"])
    if "source" not in parameters:
        return parameters["function"]
    label, arguments = parameters["label"], parameters["arguments"]
    choose = load_function(parameters["source"])
    try:
        if arguments:
            inspect.signature(choose).bind_partial(None, None, **arguments)
    except TypeError as error:
        raise InputError(
            f"{label} cannot be called: it {error}. Check the names after +."
        ) from None
    return partial(choose, **arguments)


def play(player: UserFunction, table: Any, first_seed: int, lines: Lines) -> int:
    if not len(lines.endings):
        view = View.of(Position.deal(player.rules, 0))  # to compile its kernels
        [view.after(move) for move in view.legal_moves()[-1:]]
    with _restoring_generators(), noting_reads() as opened:
        games = play_scripts(
            lambda start, seed: (_line(player, start, seed), {}),
            player.rules,
            table,
            first_seed,
            lines,
        )
    if player.data is not None and (problem := unknown_read(opened, player.data)):
        raise InputError(f"{player.label} cannot be used: it {problem}.")
    return games


def _line(player: UserFunction, position: Position, seed: int) -> list[int]:
    line: list[int] = []
    memory: dict[Any, Any] = {}
    monitor, rng_state = _ProgressMonitor(position), 0
    try:
        while (moves := position.legal_moves()) and len(line) < MAX_PLIES:
            note_crash_position(seed, len(line))
            rng_state = _seed_generators(rng_state, position)
            move = _ask(player, View.of(position, len(line), memory), moves)
            if move is None or (move._code == REDEAL and monitor.pass_was_idle):
                break
            try:
                position = position.play(move)
            except InputError as error:
                raise StrategyError(f"chose a move that is not allowed: {error}") from None
            line.append(move._code)
            monitor.note(move, position)
    except StrategyError as error:
        deal = "" if seed == NO_DEAL else f"seed {seed}, "
        message = f"{player.label} ({player.rules}, {deal}ply {len(line)}) {error}"
        raise StrategyError(message) from error.__cause__
    finally:
        clear_crash_position()
    return line


def _ask(player: UserFunction, view: View, moves: list[Move]) -> Move | None:
    try:
        answer = player.choose(view, moves)
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{what_raised(error)}.") from error
    try:
        return None if answer is None else Move(answer)
    except InputError:
        raise StrategyError(
            f"returned {quoted(answer)}, which is not a move. Return one of the moves, or None."
        ) from None


class _ProgressMonitor:
    """Tells when a game has stopped getting anywhere."""

    def __init__(self, start: Position) -> None:
        self._out_of_reach = start.rules.family.engine.out_of_reach
        self._most_home, self._fewest_out = start.home, self._out_of_reach(start._board)
        self._idle_moves = 0
        #: Whether a whole pass through a stock that it had already seen changed nothing.
        self.pass_was_idle = False

    def note(self, move: Move, after: Position) -> None:
        if move._code != DRAW:
            self.pass_was_idle = move._code == REDEAL and "waste" in after.rules.position_keys
        out_of_reach = self._out_of_reach(after._board)
        if after.home > self._most_home or out_of_reach < self._fewest_out:
            self._most_home = max(self._most_home, after.home)
            self._fewest_out, self._idle_moves = out_of_reach, 0
        elif move.card:
            self._idle_moves += 1
        if self._idle_moves == MAX_IDLE_MOVES:
            raise StrategyError(
                f"seems to be in a loop: its last {MAX_IDLE_MOVES:,} moves, such as {move}, sent "
                "no new card home and brought none into play. Have it draw, redeal or return None "
                "when no move helps."
            )


def _seed_generators(rng_state: int, position: Position) -> int:
    """Seed Python's and NumPy's shared generators from the cards seen so far, so games repeat."""
    rng_state = zlib.crc32(position.rules.family.engine.in_sight(position._board), rng_state)
    random.seed(rng_state)
    np.random.seed(rng_state)
    return rng_state


@contextmanager
def _restoring_generators() -> Iterator[None]:
    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
