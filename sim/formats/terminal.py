"""Drawing a position as text, with colours for a terminal."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from rich.text import Text

from sim.family import Pile
from sim.moves import Move

_CELL = 4
_MARGIN = 12
_MOVED = "bold reverse"


def draw_board(
    piles: Sequence[Pile], width: int, last: Move | None = None, height: int = 1000
) -> Text:
    """What a player sees of a position's piles, with the card that `last` moved marked.

    A column too long for `height` shows a count in place of its deepest cards.
    """
    lines = []
    for title, together in groupby((p for p in piles if p.lies != "down"), lambda p: p.title):
        group = list(together)
        cards = [card for pile in group for card in _in_sight(pile)]
        count = sum(pile.count_shown or len(pile.cards) for pile in group)
        heading = f"{title} {count}{group[0].note}"
        lines += _wrapped(heading, _cards(cards, _landed(group, cards, last)), width)

    downward, across = [pile for pile in piles if pile.lies == "down"], max(width // _CELL, 1)
    banks = range(0, len(downward), across)
    room = max((height - len(lines)) // max(len(banks), 1) - 2, 2)
    columns = [_column(pile, last, room) for pile in downward]
    for first in banks:
        rows = zip_longest(*columns[first : first + across], fillvalue=Text(" " * _CELL))
        lines += [Text(), *(Text().join(row) for row in rows)]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _in_sight(pile: Pile) -> list[str]:
    cards = ["##"] * pile.face_down + list(pile.cards[pile.face_down :])
    shown = {"face-down": [], "squared": cards[-1:] or ["--"], "down": cards or ["--"]}
    return shown.get(pile.lies, cards)


def _landed(piles: Sequence[Pile], cards: list[str], last: Move | None) -> int | None:
    """Which of these cards, which the piles show, the move put there."""
    if not (last and cards and last.target in (pile.in_moves for pile in piles)):
        return None
    if last.card and last.card not in cards:
        return None
    if piles[0].lies == "squared":
        return cards.index(str(last.card))
    return len(cards) - 1 - cards[::-1].index(last.card or cards[-1])


def _column(pile: Pile, last: Move | None, room: int) -> list[Text]:
    cards = _in_sight(pile)
    cells = _cards(cards, _landed([pile], cards, last), _CELL)
    if len(cells) > room:
        cells[: 1 - room] = [Text(f"+{len(cells) + 1 - room}".ljust(_CELL), "dim")]
    return [Text(pile.name.ljust(_CELL), "dim"), *cells]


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
