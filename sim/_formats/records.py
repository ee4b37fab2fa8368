"""Converting between a `Layout` and the engine's records."""

from collections.abc import Iterable

import numpy as np

from sim._codes import CARD_CODES, HOME, MAX_DECKS, NO_CARD, STOCK, SUIT_STRIDE, SUITS, WASTE
from sim._engine import Board, Hidden, arrange, new_board
from sim._formats.layout import Cards, Layout, by_name, foundation_cards
from sim._rules import Rules


def to_board(rules: Rules, layout: Layout) -> tuple[Board, Hidden]:
    copies = [0] * CARD_CODES

    def pieces(cards: Iterable[int]) -> list[int]:
        numbered = []
        for card in cards:
            numbered.append(copies[card] * CARD_CODES + card)
            copies[card] += 1
        return numbered

    columns = list(enumerate(zip(layout.tableau, layout.face_down, strict=True)))
    seen: list[tuple[int, Iterable[int]]] = [(n, cards[down:]) for n, (cards, down) in columns]
    seen += [(HOME, foundation_cards(top)) for top in layout.foundations]
    seen += [(WASTE, layout.waste), (STOCK, layout.stock[::-1] if layout.redeals_used else ())]
    placings = [(pile, piece) for pile, cards in seen for piece in pieces(cards)]

    board, hidden = new_board(rules), Hidden.new()
    arrange(board, np.array(placings, np.int64).reshape(-1, 2))
    for column, (cards, down) in columns:
        if down:
            hidden.face_down[column, :down] = pieces(cards[:down])
    board.face_down[: rules.columns] = layout.face_down
    board.height[: rules.columns] = list(map(len, layout.tableau))
    if not layout.redeals_used:
        hidden.stock[: len(layout.stock)] = pieces(layout.stock[::-1])
    board.height[STOCK] = len(layout.stock)
    board.redeals_used = layout.redeals_used
    return board, hidden


def to_layout(board: Board, hidden: Hidden) -> Layout:
    # Reading a field of a record is slow, so each is read once.
    top, under, decks = board.top.tolist(), board.under.tolist(), int(board.decks)
    covered = hidden.face_down

    def faces(pieces: Iterable[int]) -> Cards:
        return tuple([piece % CARD_CODES for piece in pieces])

    def downwards(pile: int) -> Cards:
        chain = [top[pile]]
        while chain[-1] != NO_CARD:
            chain.append(under[chain[-1]])
        return faces(chain[:-1])

    face_down = tuple(board.face_down[: board.columns].tolist())
    tableau = tuple(
        faces(covered[column, :down].tolist()) + downwards(column)[::-1]
        for column, down in enumerate(face_down)
    )
    foundations = faces(
        top[HOME + suit * MAX_DECKS + deck] for suit in range(SUITS) for deck in range(decks)
    )
    unseen_stock = hidden.stock[: board.height[STOCK]][::-1].tolist()
    return Layout(
        tableau,
        face_down,
        by_name(card for card in foundations if card % SUIT_STRIDE),
        downwards(WASTE)[::-1],
        downwards(STOCK) if board.redeals_used else faces(unseen_stock),
        int(board.redeals_used),
    )
