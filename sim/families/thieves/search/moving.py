"""The moves that the built-in players share."""

from sim.cards import (
    DRAW,
    FIRST_CELL,
    HOME,
    MAX_CARDS,
    NO_CARD,
    NO_MOVE,
    REDEAL,
    SPACES_KING,
    SPACES_NONE,
    STOCK,
    WASTE,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, lowest
from sim.compile.record import Record, field
from sim.engine.codes import face, make_move
from sim.engine.interface import height
from sim.engine.loop import Turn, carry_run, next_planned, plan
from sim.families.thieves.engine.board import (
    Board,
    free_cells,
    goes_home,
    is_built,
    piece_under,
    run_head,
    space_count,
    space_targets,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.legal import tap_to_column
from sim.families.thieves.evaluation.tip_checks import cards_above_wanted
from sim.families.thieves.search.steps import move_of, turns_of

# Moves that make progress, which is why the simple strategies cannot loop.
#
# Here a card in a column or a cell is *loose* unless it lies on a face-up parent. A move makes
# progress if it takes a card home or off the waste, builds a loose card, or moves a loose card off
# another into a space or a cell.
#
# Take these counts in order: cards in the stock and waste, loose cards, loose cards that cover
# another, and cards not home. Each such move lowers the first count that it changes. Draws end with
# the pass, and the game loop offers a redeal only after a pass in which a card moved.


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


@inline
def can_carry(board: Board, cards: int) -> bool:
    """Whether a run of this many cards can be built on another column."""
    if board.groups or cards == 1:
        return True
    parks = board.spaces != SPACES_KING and board.spaces != SPACES_NONE
    return cards <= space_count(board) * parks + count(free_cells(board)) + 1


@routine
def from_cell(board: Board) -> int:
    """Send a card home from a cell, or else build one."""
    move = NO_MOVE
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        card = top_card(board, cell)
        if goes_home(board, card):
            return make_move(card, cell, HOME)
        move = move or tap_to_column(board, cell, card, 0)
    return move


@routine
def to_cell(board: Board, reach: int, is_stuck: bool) -> int:
    """Put a loose card in a cell to dig for one that can go home, under up to `reach` cards.

    A player who is stuck digs for the nearest such card however deep it lies, or for any card.
    """
    cells, best, nearest = free_cells(board), NO_MOVE, MAX_CARDS + 1 if is_stuck else reach + 1
    for index in range(board.columns + 1 if cells else 0):
        pile = index if index < board.columns else WASTE
        piece = top_piece(board, pile)
        is_loose = pile == WASTE or (
            covers_a_card(board, pile, piece) and not is_built(board, piece)
        )
        if piece != NO_CARD and is_loose and cards_above_wanted(board, piece) < nearest:
            best, nearest = (
                make_move(face(piece), pile, lowest(cells)),
                cards_above_wanted(board, piece),
            )
    return best


@routine
def make_step(board: Board, turn: Turn, step: int) -> int:
    """Plan the legal moves of a search's step, and return the first."""
    if turns_of(step) == 0:
        return carry_run(board, turn, step) if step else NO_MOVE
    draws = -(-height(board, STOCK) // board.draw)  # a step has at most one redeal, after these
    for done in range(turns_of(step)):
        plan(turn, REDEAL if done == draws else DRAW)
    plan(turn, move_of(step))
    return next_planned(turn)
