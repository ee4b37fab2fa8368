"""The solver as a strategy. It sees hidden cards.

It plays its win if it finds one. Otherwise it plays the attempt that got most cards home, and
leaves the rest to `tips`, so that the game has an end like any other.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim._codes import MAX_PLIES, VERDICTS
from sim._engine.loop import Lines, Table
from sim._game import play as play_game
from sim._game import positions_along
from sim._notation import move_from_code
from sim._players.script import play_scripts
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
    #: By seed, games decided within this budget on another run.
    known: Mapping[int, tuple[str, int, list[int]]]


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Solver:
    return Solver(rules, parameters["budget"], parameters.get("known", {}))


def play(solver: Solver, table: Table, first_seed: int, lines: Lines) -> int:
    def author(start: Position, seed: int) -> tuple[list[int], dict[str, int]]:
        verdict, positions, line = solver.known.get(seed) or _solve(start, solver.budget)
        return line, {"verdict": VERDICTS.index(verdict), "positions": positions}

    if not len(lines.endings):
        _compile()
    return play_scripts(author, solver.rules, table, first_seed, lines)


def _solve(start: Position, budget: int) -> Solved:
    verdict, steps, positions = search(start, budget)
    line = spell_out(start, steps)
    # Replayed through `Position`, which checks each move, as the game loop does not.
    ending = play_game(positions_along(start, map(move_from_code, line))[-1], "tips")
    line += [move._code for move in ending.moves]
    return Solved(verdict, positions, line[:MAX_PLIES])


def _compile() -> None:
    start = Position.deal("robie", 0)
    _solve(start, budget=1000)
    try_proof(start, size=1, budget=1)
    try_floating(start, size=1, budget=1)
