"""From Python values to the engine's records."""

import numpy as np

from sim.cards import BUILDS, CARD_CODES, MAX_DRAW, SPACES, UNKNOWN, UNLIMITED
from sim.families.thieves.engine.board import Board, Hidden
from sim.families.thieves.engine.codes import EVERY_SUIT
from sim.families.thieves.engine.deal import Dealer
from sim.families.thieves.engine.loop import Table, Turn
from sim.rules import Rules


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
