"""Positions as CSV, with one card in each row."""

import csv
import re
from collections.abc import Iterator
from typing import Any

from sim._errors import InputError
from sim._formats.layout import Layout, card_names
from sim._formats.text import AS_MARKED
from sim._parsing import quoted, read_flag, read_number

CARD_COLUMNS = ("pile", "place", "card", "face_down")
_HEADER = re.compile(r'^\W*pile"?\s*([,;\t])\W*place\W+card\W+face.down\W*$', re.I | re.M)
_REDEALS = "redeals_used"


def to_card_rows(layout: Layout) -> Iterator[list[Any]]:
    """A last row gives the number of redeals as its `place`, if there have been any."""
    columns = enumerate(zip(layout.tableau, layout.face_down, strict=True), 1)
    piles = [(f"t{number}", *column) for number, column in columns]
    piles += [("f", layout.foundations, 0), ("w", layout.waste, 0)]
    piles += [("s", layout.stock, len(layout.stock))]
    for pile, cards, face_down in piles:
        for place, card in enumerate(card_names(cards), 1):
            yield [pile, place, card, place <= face_down]
    if layout.redeals_used:
        yield [_REDEALS, layout.redeals_used, None, None]


def card_rows_as_text(text: str) -> str | None:
    """The same position with one pile a line, or None if the text is not such a table."""
    header = _HEADER.search(text)
    if not header:
        return None
    try:
        rows = list(csv.reader(text[header.end() :].splitlines(), delimiter=header[1]))
    except csv.Error as error:
        raise InputError(f"It is not valid CSV: {error}. Check its quotes.") from None
    piles: dict[str, dict[int, str]] = {}
    for row in rows:
        pile, place, card, face_down = [cell.strip() for cell in [*row, "", "", "", ""][:4]]
        if not (pile or place or card):
            continue
        pile, number = pile.lower(), read_number(place, f"A place in {quoted(pile)}", 0, 10**9)
        if number in piles.setdefault(pile, {}):
            raise InputError(f"Place {number} of {quoted(pile)} is given twice. Keep one.")
        is_down = pile.startswith("t") and read_flag(face_down, "face_down")
        piles[pile][number] = str(number) if pile == _REDEALS else f"<{card}>" if is_down else card
    lines = [" ".join([f"{p}:", *(cards[n] for n in sorted(cards))]) for p, cards in piles.items()]
    return "\n".join([*lines, AS_MARKED])
