"""The length of a built run, and moving it one card at a time through spaces and cells."""

from sim.cards import MAX_COLUMNS, SPACES_KING, SPACES_NONE
from sim.compile.jit import inline, routine
from sim.compile.primitives import lowest, only, without_lowest
from sim.compile.record import Array
from sim.engine.carrying import most_parts, plan_carry
from sim.engine.codes import card_of, face, make_move, rank_of, source_of, target_of
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    empty_columns,
    free_cells,
    is_built,
    piece_under,
    refills,
    space_targets,
    top_piece,
)


@inline
def run_length(board: Board, column: int, head: int) -> int:
    """How many cards the run on top of a column has, from its top down to the card `head`."""
    return rank_of(head) - rank_of(top_piece(board, column)) + 1


@inline
def cards_moved(board: Board, move: int) -> int:
    source = source_of(move)
    return run_length(board, source, card_of(move)) if source < MAX_COLUMNS else 1


@inline
def parking_spaces(board: Board) -> int:
    """The empty columns in which any card can wait, and which are empty again when it has left."""
    takes_any = board.spaces != SPACES_KING and board.spaces != SPACES_NONE and not refills(board)
    return empty_columns(board) if takes_any else 0


@inline
def longest_carry(board: Board, target: int) -> int:
    return most_parts(parking_spaces(board) & ~only(target), free_cells(board))


@routine
def carries(board: Board, moves: Array) -> int:
    found, has_room = 0, parking_spaces(board) | free_cells(board) != 0
    for column in range(board.columns if has_room and not board.groups else 0):
        piece = top_piece(board, column)
        while is_built(board, piece):
            piece = piece_under(board, piece)
            targets = build_targets(board, face(piece)) | space_targets(board, face(piece))
            while targets:
                target, targets = lowest(targets), without_lowest(targets)
                if run_length(board, column, piece) <= longest_carry(board, target):
                    moves[found] = make_move(face(piece), column, target)
                    found += 1
    return found


@routine
def single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    source, target = source_of(move), target_of(move)
    if board.groups or source >= MAX_COLUMNS:
        moves[0] = move
        return 1
    cards, piece = cards_moved(board, move), top_piece(board, source)
    for depth in range(cards):
        tasks[depth], piece = face(piece), piece_under(board, piece)
    spaces = empty_columns(board) & ~only(target)
    return plan_carry(cards, source, target, spaces, free_cells(board), moves, tasks)
