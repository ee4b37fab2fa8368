"""A position's score pile by pile, so that a step needs only the piles it changes scored again."""

from typing import NamedTuple

import numpy as np

from sim._codes import MAX_COLUMNS, SUIT_STRIDE, WASTE
from sim._engine.bits import has, lowest, only, signed, without_lowest
from sim._engine.board import Board, Hidden
from sim._engine.cards import ONE_SUIT, card_of, source_of, suit_of, target_of
from sim._engine.jit import inline
from sim._engine.record import Array, Record, field
from sim._search.score import (
    Buried,
    Outlook,
    Talon,
    bury,
    score_column,
    score_talon,
    unbury,
    weigh_needs,
)
from sim._search.steps import refills
from sim._search.terms import Weights

_COLUMNS = (1 << MAX_COLUMNS) - 1


class Sums(NamedTuple):
    score: int  # these three are of the columns
    digest: int
    buried: Buried
    talon: Talon


class Tally(Record):
    """A position's `Sums`, and each `Column` behind them. All zeros is a table with no cards."""

    score: int = field(np.int64)
    digest: int = field(np.int64)
    all_buried: Array = field(np.int64, len(Buried._fields))
    talon: Array = field(np.int64, len(Talon._fields))
    scores: Array = field(np.int32, MAX_COLUMNS)
    hashes: Array = field(np.int64, MAX_COLUMNS)
    buried: Array = field(np.int64, MAX_COLUMNS)
    bases: Array = field(np.uint8, MAX_COLUMNS)


@inline
def every_pile(board: Board) -> int:
    """As a set, in which the waste stands for the stock too."""
    return only(board.columns) - 1 | only(WASTE)


@inline
def changed_piles(before: Board, tally: Tally, step: int) -> int:
    """The piles whose score a step that does not turn the stock may change."""
    piles = only(source_of(step)) | only(target_of(step)) | only(WASTE) * refills(before)
    if piles & ~every_pile(before):  # a foundation, and with it the needs of a suit
        suit = ONE_SUIT << suit_of(card_of(step)) * SUIT_STRIDE
        piles |= only(WASTE)
        for column in range(before.columns):
            piles |= only(column) * ((tally.buried[column] | only(tally.bases[column])) & suit != 0)
    return piles & every_pile(before)


@inline
def add_up(
    board: Board,
    hidden: Hidden,
    weights: Weights,
    outlook: Outlook,
    tally: Tally,
    piles: int,
    keep: bool,
) -> Sums:
    """The sums of a board that differs from a tally in these piles. `keep` updates the tally."""
    weigh_needs(board, weights, outlook)
    score, digest, old = tally.score, tally.digest, tally.talon
    buried = Buried(tally.all_buried[0], tally.all_buried[1])
    talon = Talon(old[0], old[1], old[2], old[3], old[4], old[5])
    if has(piles, WASTE):
        talon = score_talon(board, hidden, weights, outlook)
    columns = piles & _COLUMNS
    while columns:
        pile, columns = lowest(columns), without_lowest(columns)
        column = score_column(board, hidden, weights, outlook, pile)
        score += column.score - signed(tally.scores[pile])
        digest += column.digest - tally.hashes[pile]
        buried = bury(unbury(buried, tally.buried[pile]), column.buried)
        if keep:
            tally.scores[pile], tally.hashes[pile], tally.buried[pile], tally.bases[pile] = column
    if keep:
        tally.score, tally.digest = score, digest
        tally.all_buried[0], tally.all_buried[1] = buried
        old[0], old[1], old[2], old[3], old[4], old[5] = talon
    return Sums(score, digest, buried, talon)
