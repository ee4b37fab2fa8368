"""Moves that make progress, which is why the simple strategies cannot loop.

Here a card in a column is *loose* unless it lies on a face-up parent. A move makes progress if it
takes a card home or off the waste, builds a loose card, or moves a loose card off another into a
space.

Take these counts in order: cards in the stock and waste, loose cards, loose cards that cover
another, and cards not home. Each such move lowers the first count that it changes. Draws end with
the pass, and the game loop offers a redeal only after a pass in which a card moved.
"""

from sim._codes import NO_CARD, NO_MOVE
from sim._compile import Record, field, inline, lowest, routine
from sim._engine import (
    Board,
    face,
    is_built,
    make_move,
    piece_under,
    run_head,
    space_targets,
    top_piece,
)


class Stateless(Record):
    """The record of a strategy that has no parameters and no memory."""

    unused: int = field("i1")


@inline
def loose_piece(board: Board, column: int) -> int:
    """The loose piece that can leave a column, with the run on it if groups move; or NO_CARD."""
    if board.groups:
        return run_head(board, column)
    piece = top_piece(board, column)
    return NO_CARD if is_built(board, piece) else piece


@inline
def covers_a_card(board: Board, column: int, piece: int) -> bool:
    return piece_under(board, piece) != NO_CARD or board.face_down[column] > 0


@inline
def digging_targets(board: Board, column: int, piece: int) -> int:
    """The spaces to which a loose piece can go with progress."""
    return space_targets(board, face(piece)) if covers_a_card(board, column, piece) else 0


@routine
def first_dig(board: Board) -> int:
    """Move the leftmost loose card that covers another into a space."""
    for column in range(board.columns):
        piece = loose_piece(board, column)
        targets = digging_targets(board, column, piece)
        if targets:
            return make_move(face(piece), column, lowest(targets))
    return NO_MOVE
