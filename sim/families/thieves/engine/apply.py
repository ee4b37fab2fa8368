"""Making a legal move."""

from sim.cards import (
    DRAW,
    FIRST_CELL,
    HOME,
    MAX_COLUMNS,
    MAX_DECKS,
    NO_CARD,
    REDEAL,
    SPACES_REFILL,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    WASTE,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import only, signed
from sim.engine.codes import ONE_SUIT, card_of, face, source_of, suit_of, target_of
from sim.engine.interface import Hidden, height
from sim.families.thieves.engine.board import (
    Board,
    first_foundation,
    piece_under,
    top_card,
    top_piece,
)


@inline
def apply_move(board: Board, hidden: Hidden, move: int) -> None:
    """Make a move, with the turning of a face-down card or the refill that goes with it."""
    if move == DRAW:
        for _ in range(min(board.draw, height(board, STOCK))):
            push(board, WASTE, _take_from_stock(board, hidden))
    elif move == REDEAL:
        _redeal(board)
    else:
        _move_card(board, hidden, card_of(move), source_of(move), target_of(move))


@routine
def reindex(board: Board) -> None:
    """Work out the derived fields of a board whose piles were set directly."""
    board.tops = 0
    for card in range(len(board.showing)):
        board.showing[card] = 0
    for column in range(board.columns):
        _show(board, column)
    for suit in range(SUITS):
        _update_wanted(board, suit)


@inline
def push(board: Board, pile: int, piece: int) -> None:
    board.under[piece] = board.top[pile]
    board.top[pile] = piece
    board.height[pile] += 1


@inline
def send_home(board: Board, piece: int) -> None:
    pile = _foundation_showing(board, face(piece) - 1)
    board.under[piece] = board.top[pile]
    board.top[pile] = piece
    board.home += 1
    _update_wanted(board, suit_of(piece))


@inline
def pop(board: Board, pile: int) -> int:
    piece = top_piece(board, pile)
    board.top[pile] = board.under[piece]
    board.height[pile] -= 1
    return piece


@inline
def _move_card(board: Board, hidden: Hidden, card: int, source: int, target: int) -> None:
    # The cards that move are the chain from `tail` down to `head`.
    cards = 1
    if source < MAX_COLUMNS:
        _hide(board, source)
        tail = head = pop(board, source)
        while face(head) != card:
            head = pop(board, source)
            cards += 1
        if top_piece(board, source) == NO_CARD:
            uncover(board, hidden, source)
        _show(board, source)
    elif source != HOME:
        tail = head = pop(board, source)
    else:
        tail = head = _take_back(board, card)

    if target == HOME:
        send_home(board, head)
    elif target >= FIRST_CELL:
        push(board, target, head)
    else:
        _hide(board, target)
        board.under[head] = board.top[target]
        board.top[target] = tail
        board.height[target] += cards
        _show(board, target)


@inline
def uncover(board: Board, hidden: Hidden, column: int) -> None:
    """When a column loses its last face-up card, turn up the next or refill it if possible."""
    if board.face_down[column]:
        board.face_down[column] -= 1
        piece = hidden.face_down[column, board.face_down[column]]
        board.top[column] = piece
        board.under[piece] = NO_CARD
    elif board.spaces == SPACES_REFILL:
        if height(board, WASTE):
            push(board, column, pop(board, WASTE))
        elif height(board, STOCK):
            push(board, column, _take_from_stock(board, hidden))


@inline
def _take_from_stock(board: Board, hidden: Hidden) -> int:
    if board.redeals_used:
        return pop(board, STOCK)
    board.height[STOCK] -= 1
    return signed(hidden.stock[board.height[STOCK]])


@routine
def _redeal(board: Board) -> None:
    while height(board, WASTE):
        push(board, STOCK, pop(board, WASTE))
    board.redeals_used += 1


@inline
def _take_back(board: Board, card: int) -> int:
    pile = _foundation_showing(board, card)
    piece = top_piece(board, pile)
    board.top[pile] = piece_under(board, piece)
    board.home -= 1
    _update_wanted(board, suit_of(card))
    return piece


@inline
def _foundation_showing(board: Board, card: int) -> int:
    pile = first_foundation(suit_of(card))
    for _ in range(MAX_DECKS - 1):  # a fixed count compiles to code without branches
        pile += top_card(board, pile) != card
    return pile


@inline
def _update_wanted(board: Board, suit: int) -> None:
    # The foundations of decks not in play show a king, so they want nothing in the pack.
    wanted = board.wanted & ~(ONE_SUIT << suit * SUIT_STRIDE)
    for deck in range(MAX_DECKS):
        wanted |= only(top_card(board, first_foundation(suit) + deck) + 1)
    board.wanted = wanted & board.pack


@inline
def _show(board: Board, column: int) -> None:
    card = top_card(board, column)
    board.showing[card] |= only(column)
    board.tops |= only(card)


@inline
def _hide(board: Board, column: int) -> None:
    card = top_card(board, column)
    board.showing[card] &= ~only(column)
    board.tops &= ~(only(card) * (board.showing[card] == 0))
