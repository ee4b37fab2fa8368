"""The kernels behind `Position`, which works on one board at a time."""

from sim.compile.jit import kernel
from sim.compile.record import Array
from sim.families.thieves.engine.apply import apply_move
from sim.families.thieves.engine.board import Board, Hidden
from sim.families.thieves.engine.carry import carries, single_moves
from sim.families.thieves.engine.deal import Dealer, deal
from sim.families.thieves.engine.legal import is_legal, legal_moves
from sim.families.thieves.engine.piles import arrange, list_piles


@kernel
def deal_board(dealer: Dealer, seed: int, board: Board, hidden: Hidden) -> None:
    deal(dealer, seed, board, hidden)


@kernel
def arrange_board(board: Board, hidden: Hidden, piles: Array, redeals: int, copies: Array) -> None:
    arrange(board, hidden, piles, redeals, copies)


@kernel
def list_board(board: Board, hidden: Hidden, piles: Array) -> int:
    return list_piles(board, hidden, piles)


@kernel
def list_moves(board: Board, moves: Array) -> int:
    return legal_moves(board, moves)


@kernel
def list_carries(board: Board, moves: Array) -> int:
    return carries(board, moves)


@kernel
def apply_to_board(board: Board, hidden: Hidden, move: int) -> None:
    apply_move(board, hidden, move)


@kernel
def list_single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    return single_moves(board, move, moves, tasks)


@kernel
def follow_line(board: Board, hidden: Hidden, line: Array, moves: Array) -> int:
    """Make a line's moves up to the first that is illegal, and count them. `moves` is scratch."""
    for ply in range(len(line)):
        if not is_legal(board, line[ply], moves):
            return ply
        apply_move(board, hidden, line[ply])
    return len(line)
