"""The engine for Python code, which works on one position at a time."""

import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import numpy as np

from sim.cards import (
    CARD_CODES,
    DRAW,
    HOME,
    MAX_DECKS,
    MAX_LEGAL_MOVES,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    UNKNOWN,
    WASTE,
    unpack_move,
)
from sim.compile.record import Array
from sim.families.thieves.engine.board import Board, Hidden
from sim.families.thieves.engine.recorded import Scratch, follow_actions
from sim.families.thieves.engine.single import (
    apply_to_board,
    arrange,
    deal_board,
    follow_line,
    list_carries,
    list_moves,
)
from sim.families.thieves.engine.tables import blank_hidden, new_board, new_dealer, new_table
from sim.families.thieves.formats.layout import Cards, Layout, by_name, foundation_cards
from sim.families.thieves.players.script import log_lines
from sim.families.thieves.players.tap import place
from sim.family import Engine
from sim.log import Finish, RecordedGame
from sim.moves import Move, move_from_code
from sim.position import Position
from sim.rules import Rules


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


def tapped_moves(position: Position) -> list[Move]:
    """One legal move for each card that has any, and the turn of the stock."""
    chosen: dict[tuple[str | None, str], Move] = {}
    for move in position.legal_moves():  # a card's move home is listed before its others
        if (move.card, move.source) not in chosen:
            card, source, _ = unpack_move(move._code)
            goes_to_column = move.target.startswith("t")
            best = move_from_code(place(position._board, source, card)) if goes_to_column else move
            chosen[move.card, move.source] = best
    return list(chosen.values())


def _deal(rules: Rules, seed: int) -> tuple[Board, Hidden]:
    board, hidden = new_board(rules), Hidden.new()
    deal_board(new_dealer(rules), seed, board, hidden)
    return board, hidden


def _listed(lister: Callable[[Board, Array], int], board: Board) -> list[int]:
    codes = np.empty(MAX_LEGAL_MOVES, np.uint16)
    return codes[: lister(board, codes)].tolist()


def _after_move(before: Board, hidden: Hidden, move: int) -> Board:
    apply_to_board(board := Board.copy_of(before), hidden, move)
    return board


def _after_line(before: Board, hidden: Hidden, line: Sequence[int]) -> tuple[Board, int]:
    board, scratch = Board.copy_of(before), np.empty(MAX_LEGAL_MOVES, np.uint16)
    return board, follow_line(board, hidden, np.array(line, np.uint16), scratch)


def _follow(start: Position, actions: Array, finish: Finish) -> tuple[RecordedGame, int]:
    boards, scratch = np.empty(len(actions) + 2, Board.dtype), np.empty(1, Scratch.dtype)[0]
    boards[0] = start._board
    found = follow_actions(boards, start._hidden, actions, int(finish), scratch)
    return RecordedGame(start, scratch["line"][: found[1]].copy(), *found[2:]), found[0]


def _shows_unknown(before: Board, move: int, after: Board) -> bool:
    return bool((move == DRAW and not before.redeals_used) or after.showing[UNKNOWN])


def _in_sight(board: Board) -> bytes:
    return struct.pack("<qqB", board.tops, board.wanted, board.top[WASTE] % CARD_CODES)


def _out_of_reach(board: Board) -> int:
    return int(board.height[STOCK]) + int(board.height[WASTE]) + sum(board.face_down.tolist())


ENGINE = Engine(
    deal=_deal,
    to_board=to_board,
    to_layout=to_layout,
    copy=Board.copy_of,
    legal_moves=partial(_listed, list_moves),
    carries=partial(_listed, list_carries),
    after_move=_after_move,
    after_line=_after_line,
    follow=_follow,
    tapped_moves=tapped_moves,
    blank_hidden=cache(blank_hidden),
    shows_unknown=_shows_unknown,
    in_sight=_in_sight,
    out_of_reach=_out_of_reach,
    new_table=new_table,
    log_lines=log_lines,
)
