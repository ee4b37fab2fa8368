"""Where each card would go if it were tapped, as the `tap` strategy sends it."""

from sim._codes import Move, move_from_code, unpack_move
from sim._position import Position
from sim._strategies.players.tap import place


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
