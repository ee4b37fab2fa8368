"""Logging games whose moves were worked out beforehand, outside compiled code."""

from collections.abc import Callable, Sequence

import numpy as np

from sim._codes import MAX_PLIES, NO_MOVE
from sim._compile import Array, Record, copy_into, field, inline, kernel, signed
from sim._engine import NO_DEAL, Board, Hidden, Lines, Table, Turn, play_games
from sim._position import Position
from sim._rules import Rules

#: A function that takes a starting position and its seed. It returns legal moves, and any fields of
#: `Facts` that the log cannot work out.
LineSource = Callable[[Position, int], tuple[Sequence[int], dict[str, int]]]


class Script(Record):
    length: int = field(np.int64)
    played: int = field(np.int64)
    moves: Array = field(np.uint16, MAX_PLIES)


def play_scripts(
    line_source: LineSource, rules: Rules, table: Table, first_seed: int, lines: Lines
) -> int:
    """Like a strategy's kernel: play seeds until `lines` is full, and count the games."""
    if not len(lines.endings):
        log_lines([], [], table, lines)  # which compiles it
    games = 0
    while games < len(lines.endings) and lines.offsets[games] + MAX_PLIES <= len(lines.moves):
        if first_seed == NO_DEAL:
            seed, start = first_seed, Position(rules, table.board, table.hidden)
        else:
            seed, start = first_seed + games, Position.deal(rules, first_seed + games)
        line, facts = line_source(start, seed)
        one = slice(games, games + 1)
        room = lines._replace(
            offsets=lines.offsets[games:], endings=lines.endings[one], facts=lines.facts[one]
        )
        log_lines([start], [np.array(line, np.uint16)], table, room)
        room.rows.seed[room.offsets[0] : room.offsets[1]] = seed
        for name, value in facts.items():
            room.facts[name] = value
        games += 1
    return games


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
