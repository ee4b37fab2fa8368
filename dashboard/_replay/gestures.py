"""From a drag or a tap on the card table to a move, or the engine's reason for none."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim import IllegalMoveError, Move, Position
from sim._formats import why_no_move
from sim._strategies import tapped_moves

_TAKE_BACK = re.compile(r":f([1-9])-")


def read_line(written: Sequence[str]) -> tuple[list[Move], dict[int, int]]:
    """The moves, and by a take-back's index which foundation of its suit the card left.

    The engine does not tell a suit's foundations apart, but the eye does. So the address writes a
    card taken from the second one like `7H:f2-t3`.
    """
    matches = {index: _TAKE_BACK.search(text) for index, text in enumerate(written)}
    foundations = {index: int(match[1]) - 1 for index, match in matches.items() if match}
    return [Move(_TAKE_BACK.sub(":f-", text)) for text in written], foundations


def written_move(position: Position, gesture: Mapping[str, Any]) -> str:
    """The move as the address writes it. Raises `IllegalMoveError` if there is none.

    A gesture has the `card` and its `pile`, and for a drag the `target`. With no card, it is a tap
    on the stock.
    """
    card, pile = gesture.get("card"), gesture.get("pile", "s")
    source = "f" if pile.startswith("f") else pile
    if card is None:
        move = Move("draw" if position.to_dict()["stock"] else "redeal")
    elif target := gesture.get("target"):
        move = Move(f"{card}:{source}-{target}")
    else:
        taps = (tap for tap in tapped_moves(position) if (tap.card, tap.source) == (card, source))
        if (tapped := next(taps, None)) is None:
            reason = why_no_move(position.rules, position._layout, card, source)
            raise IllegalMoveError(f"{card} cannot move: {reason}.")
        move = tapped
    position.play(move)
    return move.replace(":f-", f":f{int(pile[2:]) + 1}-") if source == "f" else move
