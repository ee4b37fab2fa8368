"""Logging games whose moves were worked out beforehand, outside compiled code."""

from collections.abc import Sequence

import numpy as np

from sim.cards import MAX_PLIES, NO_MOVE
from sim.compile.jit import inline, kernel
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array, Record, field
from sim.families.thieves.engine.board import Board, Hidden
from sim.families.thieves.engine.loop import Table, Turn, play_games
from sim.log import NO_DEAL, Lines
from sim.position import Position


class Script(Record):
    length: int = field(np.int64)
    played: int = field(np.int64)
    moves: Array = field(np.uint16, MAX_PLIES)


def log_lines(
    starts: Sequence[Position], scripts: Sequence[Array], table: Table, lines: Lines
) -> None:
    """Log a game from each start. `scripts` has the codes of their moves, which must be legal."""
    boards, hidden = np.empty(len(starts), Board.dtype), np.empty(len(starts), Hidden.dtype)
    for index, start in enumerate(starts):
        boards[index], hidden[index] = start._board, start._hidden
    moves = np.concatenate([np.empty(0, np.uint16), *scripts])
    ends = np.cumsum([0, *map(len, scripts)])
    _follow_each(boards, hidden, moves, ends, Script.new(), table, lines)


@kernel
def _follow_each(
    boards: Array,
    hidden: Array,
    moves: Array,
    ends: Array,
    script: Script,
    table: Table,
    lines: Lines,
) -> None:
    """Game `g` starts from `boards[g]`, and its moves are `moves[ends[g] : ends[g + 1]]`."""
    for game in range(len(boards)):
        copy_into(table.board, boards[game])
        copy_into(table.hidden, hidden[game])
        script.played, script.length = 0, ends[game + 1] - ends[game]
        for ply in range(script.length):
            script.moves[ply] = moves[ends[game] + ply]
        endings, facts = lines.endings[game : game + 1], lines.facts[game : game + 1]
        one = Lines(lines.moves, lines.offsets[game:], endings, lines.rows, facts)
        play_games(_next_move, script, table, NO_DEAL, one)


@inline
def _next_move(board: Board, script: Script, turn: Turn) -> int:
    script.played += 1
    return signed(script.moves[script.played - 1]) if script.played <= script.length else NO_MOVE
