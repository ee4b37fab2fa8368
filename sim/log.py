"""The buffers in which any family's games are logged. docs/tables.md describes their columns."""

from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sim.cards import MAX_DECKS, MAX_PLIES, PLACES, SUITS
from sim.compile.record import Array, Record, field

if TYPE_CHECKING:
    from sim.position import Position

NO_DEAL = -1  # in place of a seed: play the board without dealing
#: Each foundation wants one card, which has at most one copy in each deck. One entry is spare.
MAX_WANTED = SUITS * MAX_DECKS * MAX_DECKS + 1
NEVER = -1


class Facts(Record):
    """docs/tables.md describes each of these, as a column of a view."""

    home: int = field(np.uint8)
    stock: int = field(np.uint8)
    waste: int = field(np.uint8)
    spaces: int = field(np.uint8)
    face_down: int = field(np.uint8)
    redeals_used: int = field(np.uint16)
    last_home_ply: int = field(np.int32)
    last_home_stock: int = field(np.int16)
    last_space_ply: int = field(np.int32)
    last_space_stock: int = field(np.int16)
    cause: int = field(np.int8)
    key_card: int = field(np.int8)
    key_depth: int = field(np.int16)
    breaks: int = field(np.int16)
    verdict: int = field(np.int8)  # the solver fills in this and `positions`
    positions: int = field(np.int64)

    wanted_by_place: Array = field(np.uint8, len(PLACES))
    wanted: int = field(np.uint8)  # how many entries the next three have
    wanted_card: Array = field(np.uint8, MAX_WANTED)
    wanted_place: Array = field(np.uint8, MAX_WANTED)
    wanted_depth: Array = field(np.uint8, MAX_WANTED)


class Rows(NamedTuple):
    """The columns of `moves`. The last four are counts after the move."""

    seed: Array
    ply: Array
    card: Array
    source: Array
    target: Array
    home: Array
    stock: Array
    waste: Array
    spaces: Array


class Lines(NamedTuple):
    """Games end to end: game `g` is `moves[offsets[g]:offsets[g + 1]]`."""

    moves: Array
    offsets: Array
    endings: Array
    rows: Rows  # one for each of `moves`
    facts: Array  # a zeroed `Facts` for each game, or an empty array to turn logging off


class Finish(IntEnum):
    """Which moves may be added to a person's game, if they win it."""

    NONE = 0
    MOVES_HOME = 1
    WITH_STOCK = 2  # moves home, and turns of the stock


class GameLog(NamedTuple):
    """What a person is said to have done."""

    start: Any  # a seed, or a family's `Layout`
    actions: Array  # the codes of moves and undos
    finish: Finish = Finish.NONE


class RecordedGame(NamedTuple):
    start: "Position"
    line: Array  # the codes of the moves that stood at the end
    legal: int = 0  # how many actions were followed, up to the first illegal one
    undos: int = 0
    peeked: bool = False  # whether the player saw a new card and then went back
    abandoned: bool = False
    won: bool = False
    auto_finished: bool = False  # whether the last moves were added


def new_lines(games: int, moves: int = 0, log: bool = False) -> Lines:
    """Buffers for up to `games` games. They are also full once a game takes them past `moves`."""
    room = moves + MAX_PLIES
    small = (np.empty(room * log, np.uint8) for _ in Rows._fields[2:])
    return Lines(
        np.empty(room, np.uint16),
        np.zeros(games + 1, np.int32),
        np.empty(games, np.uint8),
        Rows(np.empty(room * log, np.int64), np.empty(room * log, np.uint16), *small),
        np.zeros(games * log, Facts.dtype),
    )


def filled(lines: Lines, games: int) -> Lines:
    """The part of `lines` that holds the first `games` games."""
    moves = lines.offsets[games]
    return Lines(
        lines.moves[:moves],
        lines.offsets[: games + 1],
        lines.endings[:games],
        Rows(*(column[:moves] for column in lines.rows)),
        lines.facts[:games],
    )
