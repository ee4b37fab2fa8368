"""Where an app sends a card that is tapped."""

from sim._codes import NO_MOVE
from sim._compile import inline, lowest, without_lowest
from sim._engine.board import Board, build_targets, run_head, top_card
from sim._engine.cards import make_move, rank_of, suit_of


@inline
def tap_to_column(board: Board, source: int, card: int, spaces: int) -> int:
    """The move of a card that does not go home: to its best parent, else to one of `spaces`."""
    targets = build_targets(board, card)
    if not targets:
        return make_move(card, source, lowest(spaces)) if spaces else NO_MOVE
    best = lowest(targets)
    while targets:
        if _rating(board, card, lowest(targets)) > _rating(board, card, best):
            best = lowest(targets)
        targets = without_lowest(targets)
    return make_move(card, source, best)


@inline
def _rating(board: Board, card: int, column: int) -> int:
    """An app prefers the card's own suit, then the longer run."""
    same_suit = suit_of(top_card(board, column)) == suit_of(card)
    return same_suit * board.ranks + rank_of(run_head(board, column))
