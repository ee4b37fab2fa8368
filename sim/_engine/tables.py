"""From Python values to the engine's records."""

import numpy as np

from sim._codes import BUILDS, CARD_CODES, MAX_DRAW, MAX_PLIES, SPACES, UNKNOWN, UNLIMITED
from sim._engine.board import Board, Hidden
from sim._engine.cards import EVERY_SUIT
from sim._engine.deal import Dealer
from sim._engine.facts import Facts
from sim._engine.log import Rows
from sim._engine.loop import Lines, Table, Turn
from sim._rules import Rules


def new_board(rules: Rules) -> Board:
    """A board that knows its rules and holds no cards."""
    return Board.new(
        pack=EVERY_SUIT * ((2 << rules.ranks) - 2),
        cards=rules.cards,
        redeals=UNLIMITED if rules.redeals == "unlimited" else rules.redeals,
        decks=rules.decks,
        ranks=rules.ranks,
        columns=rules.columns,
        build=BUILDS.index(rules.build),
        spaces=SPACES.index(rules.spaces),
        draw=rules.draw,
        groups=rules.groups,
        take_back=rules.take_back,
    )


def blank_hidden() -> Hidden:
    """A `Hidden` in which every card is UNKNOWN.

    The cards of one draw are different pieces, so that they can be chained in the waste.
    """
    blank = Hidden.new(face_down=UNKNOWN)
    blank.stock[:] = UNKNOWN + CARD_CODES * (np.arange(len(blank.stock)) % MAX_DRAW)
    return blank


def new_dealer(rules: Rules) -> Dealer:
    dealer = Dealer.new(rows=max(rules.column_depths), aces_out=rules.aces_out)
    dealer.depth[: rules.columns] = rules.column_depths
    dealer.face_down[: rules.columns] = rules.column_face_down
    return dealer


def new_table(rules: Rules) -> Table:
    return Table(new_dealer(rules), new_board(rules), Hidden.new(), Turn.new())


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
