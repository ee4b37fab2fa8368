"""The solver as a strategy. It sees hidden cards.

It plays its win if it finds one. Otherwise it plays the attempt that got most cards home, and
leaves the rest to `tips`, so that the game has an end like any other.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.cards import MAX_PLIES, VERDICTS
from sim.game import positions_along
from sim.log import Lines
from sim.position import Position
from sim.rules import Rules
from sim.solving.limits import Progress, SearchLimits
from sim.solving.verdicts import decide, line_of
from sim.strategies.playing import play as play_game, play_scripts


class SolverPlayer(NamedTuple):
    rules: Rules
    limits: SearchLimits
    #: By seed, the verdict, positions and moves of games decided in the same way on another run.
    known: Mapping[int, tuple[str, int, list[int]]]
    progress: Progress | None


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> SolverPlayer:
    limits = SearchLimits(*(parameters[name] for name in SearchLimits._fields))
    return SolverPlayer(rules, limits, parameters.get("known", {}), parameters.get("progress"))


def play(solver: SolverPlayer, table: Any, first_seed: int, lines: Lines) -> int:
    def line_source(start: Position, seed: int) -> tuple[list[int], dict[str, int]]:
        verdict, positions, line = solver.known.get(seed) or _solve(start, solver)
        return line, {"verdict": VERDICTS.index(verdict), "positions": positions}

    if not len(lines.endings):
        solver.rules.family.solver.compile(solver.rules, solver.limits.deep)
        play_game(Position.deal(solver.rules, 0), "tips")
    return play_scripts(line_source, solver.rules, table, first_seed, lines)


def _solve(start: Position, solver: SolverPlayer) -> tuple[str, int, list[int]]:
    found = decide(start, solver.limits, solver.progress)
    moves = line_of(start, found)
    # Replayed through `Position`, which checks each move, as the game loop does not.
    moves += play_game(positions_along(start, moves)[-1], "tips").moves
    return found.verdict, found.positions, [move._code for move in moves[:MAX_PLIES]]
