"""This family's engine, as shared code and Python use it."""

import struct

from sim.cards import BUILDS, CARD_CODES, SPACES, UNLIMITED, WASTE
from sim.compile.jit import implement
from sim.engine.codes import EVERY_SUIT
from sim.engine.positions import Engine
from sim.families.thieves.engine import apply, board, carry, deal, facts, legal, piles
from sim.families.thieves.engine.board import Board
from sim.rules import Rules

implement(
    Board,
    deal=deal.deal,
    arrange=piles.arrange,
    list_piles=piles.list_piles,
    is_same=piles.is_same,
    legal_moves=legal.legal_moves,
    stock_move=legal.stock_move,
    move_home=legal.move_home,
    automatic_move=legal.automatic_move,
    best_column=legal.best_column,
    apply_move=apply.apply_move,
    carries=carry.carries,
    single_moves=carry.single_moves,
    top_card=board.top_card,
    empty_columns=board.empty_columns,
    note_end=facts.note_end,
)


def new_board(rules: Rules) -> Board:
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
        cells=rules.cells,
    )


def _in_sight(seen: Board) -> bytes:
    return struct.pack("<qqB", seen.tops, seen.wanted, seen.top[WASTE] % CARD_CODES)


ENGINE = Engine(new_board, _in_sight)
