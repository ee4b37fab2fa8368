"""Questions about the talon, which is the stock and the waste together."""

from sim._codes import SPACES_REFILL, STOCK, UNLIMITED, WASTE
from sim._compile import inline
from sim._engine.board import Board, height


@inline
def talon_size(board: Board) -> int:
    return height(board, STOCK) + height(board, WASTE)


@inline
def refills(board: Board) -> bool:
    """Whether emptying a column would draw a card into it. Once false, it stays false."""
    return board.spaces == SPACES_REFILL and talon_size(board) > 0


@inline
def has_seen_cycle(board: Board) -> bool:
    """Whether the stock has been seen and may go round without limit."""
    return board.redeals == UNLIMITED and (board.redeals_used > 0 or height(board, STOCK) == 0)


@inline
def place_in_pass(board: Board) -> int:
    """How far the pass through the stock has got, or 0 where that makes no difference.

    Argument. With unlimited redeals, take the positions that arise by only turning the stock from
    the start of a pass. Each can be reached from any other by turning the stock, so they are all
    winnable or all lost.
    """
    on_draw_boundary = height(board, WASTE) % board.draw == 0 or height(board, STOCK) == 0
    cycles = board.redeals == UNLIMITED and not refills(board)
    return 0 if cycles and on_draw_boundary else height(board, WASTE)
