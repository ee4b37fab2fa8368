"""Drawing a position as text, with colours for a terminal."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from rich.text import Text

from sim._codes import RANK_LETTERS, SUIT_LETTERS, Move
from sim._rules import Rules

_CELL = 4
_MARGIN = 12
_MOVED = "bold reverse"


def draw_board(
    rules: Rules, piles: Mapping[str, Any], width: int, last: Move | None = None, height: int = 1000
) -> Text:
    """What a player sees of a position's dict, with the card that `last` moved marked.

    A column too long for `height` shows a count in place of its deepest cards.
    """
    home = sum(RANK_LETTERS.index(top[0]) + 1 for top in piles["foundations"])
    target = last.target if last else None

    foundations = []
    for suit in SUIT_LETTERS:
        tops = [card for card in piles["foundations"] if card[1] == suit]
        tops.sort(key=lambda card: -RANK_LETTERS.index(card[0]))
        foundations += tops + ["--"] * (rules.decks - len(tops))
    arrived = foundations.index(last.card) if last and target == "f" else None
    waste = piles["waste"]
    redeals = f", redeals used: {piles['redeals_used']} of {rules.redeals}" if rules.redeals else ""

    lines = _wrapped(f"Home {home}", _cards(foundations, arrived), width)
    lines.append(Text(f"Stock {len(piles['stock'])}{redeals}"))
    turned = len(waste) - 1 if target == "w" else None
    lines += _wrapped(f"Waste {len(waste)}", _cards(waste, turned), width)

    across = max(width // _CELL, 1)
    banks = range(0, rules.columns, across)
    room = max((height - len(lines)) // len(banks) - 2, 2)
    columns = [
        _column(f"t{number}", ["##"] * down + cards[down:], last, room)
        for number, (cards, down) in enumerate(
            zip(piles["tableau"], piles["face_down"], strict=True), 1
        )
    ]
    for first in banks:
        rows = zip_longest(*columns[first : first + across], fillvalue=Text(" " * _CELL))
        lines += [Text(), *(Text().join(row) for row in rows)]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _column(name: str, cards: list[str], last: Move | None, room: int) -> list[Text]:
    landed = None
    if last and last.target == name:
        landed = len(cards) - 1 - cards[::-1].index(str(last.card))
    cells = _cards(cards or ["--"], landed, _CELL)
    if len(cells) > room:
        cells[: 1 - room] = [Text(f"+{len(cells) + 1 - room}".ljust(_CELL), "dim")]
    return [Text(name.ljust(_CELL), "dim"), *cells]


def _cards(cards: list[str], moved: int | None, cell: int = 3) -> list[Text]:
    return [
        Text.assemble((card, f"{_colour(card)} {_MOVED if n == moved else ''}"), " " * (cell - 2))
        for n, card in enumerate(cards)
    ]


def _colour(card: str) -> str:
    return {"D": "red", "H": "red", "#": "blue", "-": "dim"}.get(card[1], "default")


def _wrapped(heading: str, cards: list[Text], width: int) -> list[Text]:
    fit = max((width - _MARGIN) // 3, 1)
    return [
        Text(("" if start else heading).ljust(_MARGIN)) + Text().join(cards[start : start + fit])
        for start in range(0, len(cards) or 1, fit)
    ]
