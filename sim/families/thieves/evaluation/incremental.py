"""A position's score, kept by pile so that only the piles that a step changes are rescored."""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_COLUMNS, SUIT_STRIDE, WASTE
from sim.compile.jit import inline
from sim.compile.primitives import has, lowest, only, signed, without_lowest
from sim.compile.record import Array, Record, field
from sim.engine.codes import ONE_SUIT, card_of, source_of, suit_of, target_of
from sim.engine.interface import Hidden
from sim.families.thieves.engine.board import Board, refills
from sim.families.thieves.evaluation.score import (
    Buried,
    CardValues,
    Talon,
    Weights,
    bury,
    score_column,
    score_talon,
    unbury,
    weigh_needs,
)

_COLUMNS = (1 << MAX_COLUMNS) - 1


class Sums(NamedTuple):
    score: int  # this, `digest` and `buried` cover only the columns
    digest: int
    buried: Buried
    talon: Talon


class PileScores(Record):
    """A position's `Sums`, and each `ColumnScore` behind them. All zeros means no cards."""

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
    """The set of all columns and the waste. Here the waste stands for the stock too."""
    return only(board.columns) - 1 | only(WASTE)


@inline
def changed_piles(before: Board, pile_scores: PileScores, step: int) -> int:
    """The piles whose score a step that does not turn the stock may change."""
    piles = only(source_of(step)) | only(target_of(step)) | only(WASTE) * refills(before)
    if piles & ~every_pile(before):  # a foundation changed, and so did its suit's needs
        suit = ONE_SUIT << suit_of(card_of(step)) * SUIT_STRIDE
        piles |= only(WASTE)
        for column in range(before.columns):
            piles |= only(column) * (
                (pile_scores.buried[column] | only(pile_scores.bases[column])) & suit != 0
            )
    return piles & every_pile(before)


@inline
def add_up(
    board: Board,
    hidden: Hidden,
    weights: Weights,
    card_values: CardValues,
    pile_scores: PileScores,
    piles: int,
    keep: bool,
) -> Sums:
    """The sums for a board that differs from the one in `pile_scores` only in `piles`.

    If `keep` is true, `pile_scores` is updated to describe this board.
    """
    weigh_needs(board, weights, card_values)
    score, digest, old = pile_scores.score, pile_scores.digest, pile_scores.talon
    buried = Buried(pile_scores.all_buried[0], pile_scores.all_buried[1])
    talon = Talon(old[0], old[1], old[2], old[3], old[4], old[5])
    if has(piles, WASTE):
        talon = score_talon(board, hidden, weights, card_values)
    columns = piles & _COLUMNS
    while columns:
        pile, columns = lowest(columns), without_lowest(columns)
        column = score_column(board, hidden, weights, card_values, pile)
        score += column.score - signed(pile_scores.scores[pile])
        digest += column.digest - pile_scores.hashes[pile]
        buried = bury(unbury(buried, pile_scores.buried[pile]), column.buried)
        if keep:
            (
                pile_scores.scores[pile],
                pile_scores.hashes[pile],
                pile_scores.buried[pile],
                pile_scores.bases[pile],
            ) = column
    if keep:
        pile_scores.score, pile_scores.digest = score, digest
        pile_scores.all_buried[0], pile_scores.all_buried[1] = buried
        old[0], old[1], old[2], old[3], old[4], old[5] = talon
    return Sums(score, digest, buried, talon)
