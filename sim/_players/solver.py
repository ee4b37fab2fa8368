"""The solver as a strategy. It sees hidden cards.

It plays its win if it finds one. Otherwise it plays the attempt that got most cards home, and
leaves the rest to `tips`, so that the game has an end like any other.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sim._codes import MAX_PLIES, NO_MOVE, VERDICTS
from sim._engine.bits import signed
from sim._engine.board import Board
from sim._engine.jit import inline, kernel
from sim._engine.loop import AS_IT_STANDS, Lines, Table, Turn, play_games
from sim._engine.record import Array, Record, field
from sim._game import Game
from sim._game import play as play_game
from sim._notation import move_from_code
from sim._position import Position
from sim._rules import Rules
from sim._search.lines import spell_out
from sim._search.proofs import try_floating, try_proof
from sim._solver import search


class Solved(NamedTuple):
    verdict: str
    positions: int
    line: list[int]


class Solver(NamedTuple):
    rules: Rules
    budget: int
    known: Mapping[int, Solved]  # by seed, games decided within this budget on another run


class Script(Record):
    length: int = field(np.int64)
    played: int = field(np.int64)
    moves: Array = field(np.uint16, MAX_PLIES)


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Solver:
    return Solver(rules, parameters["budget"], parameters.get("known", {}))


def play(solver: Solver, table: Table, first_seed: int, lines: Lines) -> int:
    if not len(lines.endings):
        _compile(table, lines)
    games = 0
    while games < len(lines.endings) and lines.offsets[games] + MAX_PLIES <= len(lines.moves):
        if first_seed == AS_IT_STANDS:
            seed, start = first_seed, Position(solver.rules, table.board, table.hidden)
        else:
            seed, start = first_seed + games, Position.deal(solver.rules, first_seed + games)
        solved = solver.known.get(seed) or _solve(start, solver.budget)
        script = Script.new(length=len(solved.line))
        script.moves[: script.length] = solved.line
        one = slice(games, games + 1)
        room = lines._replace(
            offsets=lines.offsets[games:], endings=lines.endings[one], facts=lines.facts[one]
        )
        _follow(script, table, seed, room)
        room.facts["verdict"] = VERDICTS.index(solved.verdict)
        room.facts["positions"] = solved.positions
        games += 1
    return games


def _solve(start: Position, budget: int) -> Solved:
    verdict, steps, positions = search(start, budget)
    line = spell_out(start, steps)
    # Replayed through `Position`, which checks each move, as the game loop does not.
    ending = play_game(Game(start, list(map(move_from_code, line)), "").positions()[-1], "tips")
    line += [move._code for move in ending.moves]
    return Solved(verdict, positions, line[:MAX_PLIES])


def _compile(table: Table, no_lines: Lines) -> None:
    start = Position.deal("robie", 0)
    _solve(start, budget=1)
    try_proof(start, size=1, budget=1)
    try_floating(start, size=1, budget=1)
    _follow(Script.new(), table, 0, no_lines)


@kernel("the solver's play")
def _follow(script: Script, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_next_move, script, table, first_seed, lines)


@inline
def _next_move(board: Board, script: Script, turn: Turn) -> int:
    script.played += 1
    return signed(script.moves[script.played - 1]) if script.played <= script.length else NO_MOVE
