"""The length of a built run, and moving it one card at a time by parking cards in spaces."""

from sim.cards import MAX_COLUMNS, SPACES_ANY, SPACES_REFILL
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, lowest, only, signed, without_lowest
from sim.compile.record import Array
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    empty_columns,
    is_built,
    piece_under,
    refills,
    top_piece,
)
from sim.families.thieves.engine.codes import (
    card_of,
    face,
    make_move,
    rank_of,
    source_of,
    target_of,
)

_TASK = 5  # how many array entries one task takes


@inline
def run_length(board: Board, column: int, head: int) -> int:
    """How many cards the run on top of a column has, from its top down to the card `head`."""
    return rank_of(head) - rank_of(top_piece(board, column)) + 1


@inline
def cards_moved(board: Board, move: int) -> int:
    source = source_of(move)
    return run_length(board, source, card_of(move)) if source < MAX_COLUMNS else 1


@routine
def carries(board: Board, moves: Array) -> int:
    """Without `groups`, fill `moves` with the group moves that spaces allow, and count them."""
    takes_any = board.spaces == SPACES_ANY or (board.spaces == SPACES_REFILL and not refills(board))
    spaces = empty_columns(board) if takes_any and not board.groups else 0
    found = 0
    for column in range(board.columns):
        piece = top_piece(board, column)
        while spaces and is_built(board, piece):
            piece = piece_under(board, piece)
            targets = build_targets(board, face(piece)) | spaces
            while targets:
                target, targets = lowest(targets), without_lowest(targets)
                if run_length(board, column, piece) <= only(count(spaces & ~only(target))):
                    moves[found] = make_move(face(piece), column, target)
                    found += 1
    return found


@routine
def single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    """Fill `moves` with legal moves that have the effect of a group move, and count them.

    With n spaces besides the target, the run may have up to 2^n cards. `tasks` is scratch space for
    a stack of the parts that are still to be moved.
    """
    source, target = source_of(move), target_of(move)
    if board.groups or source >= MAX_COLUMNS:
        moves[0] = move
        return 1
    cards = cards_moved(board, move)
    spaces = empty_columns(board) & ~only(target)
    found, waiting = 0, _add(tasks, 0, 0, cards, source, target, spaces)
    while waiting:
        waiting -= _TASK
        first, end = signed(tasks[waiting]), signed(tasks[waiting + 1])
        here, there = signed(tasks[waiting + 2]), signed(tasks[waiting + 3])
        spaces = signed(tasks[waiting + 4])
        if end - first == 1:
            moves[found] = make_move(_card_at(board, source, first), here, there)
            found += 1
            continue
        # Park as few cards as possible in a space, move the rest, then move the parked cards onto
        # them. The tasks are pushed in reverse order, since the last one pushed is done first.
        parking, others = lowest(spaces), without_lowest(spaces)
        split = max(first + 1, end - only(count(others)))
        waiting = _add(tasks, waiting, first, split, parking, there, others)
        waiting = _add(tasks, waiting, split, end, here, there, others)
        waiting = _add(tasks, waiting, first, split, here, parking, others)
    return found


@inline
def _add(tasks: Array, at: int, first: int, end: int, here: int, there: int, spaces: int) -> int:
    """Push a task: move the cards at depths `first` to `end - 1` from `here` to `there`."""
    tasks[at], tasks[at + 1], tasks[at + 2] = first, end, here
    tasks[at + 3], tasks[at + 4] = there, spaces
    return at + _TASK


@inline
def _card_at(board: Board, column: int, depth: int) -> int:
    piece = top_piece(board, column)
    for _ in range(depth):
        piece = piece_under(board, piece)
    return face(piece)
