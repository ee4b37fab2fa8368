"""Positions as plain text with one pile a line, or as CSV with one card a row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sim.cards import NO_CARD
from sim.errors import InputError
from sim.family import Notes
from sim.formats.layout import (
    CardNames,
    Layout,
    card_names,
    count_face_down,
    deal_out,
    face_down_if_fresh,
    is_untouched,
    row_lengths,
    set_out,
)
from sim.moves import CARD_NAMES, OUR_NAMES, cards_in
from sim.parsing.text_files import read_csv
from sim.parsing.values import match_name, quoted, read_flag, read_number
from sim.rules import Rules

FORMS = (
    "The forms that can be read are our JSON, the JSON of Solvitaire and lonelybot, the boards "
    "that fc-solve and PySolFC print, a list of cards in dealing order, and one pile a line, "
    "starting with t1:, t2:, ..., foundations:, waste: or stock:."
)
CARD_COLUMNS = ("pile", "place", "card", "face_down")
_SAY_WHICH = (
    "Start each line with t1:, t2:, ... and stock: if they are columns, or put the whole pack on "
    "one line if it is in dealing order."
)
#: A line that says that no card is face down unless it is marked so.
AS_MARKED = "face_down: as marked"
_LABELS = {"stock": "stock", "s": "stock", "talon": "stock", "waste": "waste", "w": "waste"}
_LABELS |= {"foundations": "foundations", "foundation": "foundations", "f": "foundations"}
_LABELS |= {"home": "foundations", "redeals_used": "redeals_used", "face_down": "face_down"}
_LABELS |= {"founds": "foundations", "freecells": "cells", "fc": "cells", "cells": "cells"}
_LABELS |= {"king_foundations": "king_foundations", "k": "king_foundations"}
_LABELS |= {"kings": "king_foundations", "aces": "foundations"}
_CELL = re.compile(r"c(?:ell)?\s*(\d{1,3})", re.IGNORECASE)
_COLUMN = re.compile(r"(t|c|col|column|pile|tableau)?\s*(\d{1,3})", re.IGNORECASE)
_ROW = re.compile(r"(?:r|row)\s*(\d{1,3})", re.IGNORECASE)
_COLUMN_HEADINGS = re.compile(r"\s*t1(?:\s+t\d+)*\s*", re.IGNORECASE)
_DRAWN_BOARD = re.compile(
    r"^\s*(Home|Aces) \d+ .*\n(.*\n)?\s*(Stock|Redeals left) \d+\b", re.MULTILINE
)
_SEPARATORS = re.compile(r"[\s,;\u200b\"'\[\]{}]+")
_SUIT_AND_RANK = re.compile(r"\b([CDHS])-(?:0|(10|[1-9ATJQK]))\b", re.IGNORECASE)  # from fc-solve
_NOTHING = re.compile(r"[-=\u2013\u2014.]*|empty|none", re.IGNORECASE)
_A_CARD = re.compile(r"\b(?:10|[2-9ATJQK])[CDHS]\b")
_OTHER_PILES = ("foundations", "king_foundations", "cells", "waste", "stock")
_FACE_UP = {card: f" {name}" for card, name in CARD_NAMES.items()} | {NO_CARD: " -"}
_FACE_DOWN = {card: f" <{name}>" for card, name in CARD_NAMES.items()}
_REDEALS = "redeals_used"


def marked_count(pile: CardNames) -> int:
    """How many of its cards are marked as face down."""
    return sum(card.startswith("<") for card in pile)


def are_rows(rules: Rules, lines: list[CardNames], stock: CardNames | None, notes: Notes) -> bool:
    """Whether the lines of a position with no waste are in dealing order, and not its columns.

    With no `stock`, that is among the lines.
    """
    lengths, depths, rows = list(map(len, lines)), list(rules.column_depths), row_lengths(rules)
    rest = [] if stock is not None else lengths[-1:]
    as_rows = lengths[: len(rows)] == rows and (stock is None or lengths == rows)
    if lengths in (depths + rest, [depth for depth in depths if depth] + rest):
        if as_rows and len(rows) > 1:
            notes.append("Each line is read as a column. If they are rows, join them in one line.")
        return False
    shapes = sorted((len(line), marked_count(line)) for line in lines[: rules.columns])
    if any(rules.column_face_down) and shapes == sorted(
        zip(depths, rules.column_face_down, strict=True)
    ):
        return False  # the columns, in another order
    if lengths[: len(depths)] == depths and len(rows) > 1:
        raise InputError(f"These lines could be the columns of {rules}, or not. {_SAY_WHICH}")
    is_one_list = stock is None and len(set(lengths[:-1])) <= 1 and lengths[-1] <= lengths[0]
    if as_rows or is_one_list or (stock is not None and lengths == [sum(depths)]):
        return True
    if sum(lengths[: rules.columns]) != sum(depths) and any(depths):
        raise InputError(
            f"The lines have {', '.join(map(str, lengths[:20]))} cards, which fits neither the "
            f"columns nor the rows of a fresh deal of {rules}. {_SAY_WHICH}"
        )
    return False


def refuse_rows_as_columns(rules: Rules, lines: list[CardNames], is_labelled: bool) -> None:
    """For lines that are about to be read as columns, though they have the shape of the rows."""
    lengths, rows = list(map(len, lines)), row_lengths(rules)
    is_explicit = any(map(marked_count, lines)) or (is_labelled and len(lines) == rules.columns)
    has_their_shape = rows and lengths[: len(rows)] == rows != list(rules.column_depths)
    if has_their_shape and len(lines) <= len(rows) + (not is_labelled) and not is_explicit:
        raise InputError(
            f"These lines look like the rows of a fresh deal of {rules}. If they are, leave out "
            "their labels, and put any card that has been drawn back on the stock. If they are "
            "columns, label every column from t1: on, the empty ones too."
        )


def to_plain_text(rules: Rules, layout: Layout) -> str:
    lines = []
    for number, (cards, down) in enumerate(zip(layout.tableau, layout.face_down, strict=True), 1):
        covered = "".join(map(_FACE_DOWN.__getitem__, cards[:down])) if down else ""
        lines.append(f"t{number}:{covered}{''.join(map(_FACE_UP.__getitem__, cards[down:]))}")
    for key in (key for key in layout.keys if key in _OTHER_PILES):
        lines.append(f"{key}:{''.join(map(_FACE_UP.__getitem__, getattr(layout, key)))}")
    if layout.redeals_used:
        lines.append(f"redeals_used: {layout.redeals_used}")
    if any(rules.column_face_down) and not any(layout.face_down):
        lines.append(AS_MARKED)
    return "\n".join(lines) + "\n"


def from_plain_text(rules: Rules, text: str, notes: Notes) -> dict[str, Any]:
    if _DRAWN_BOARD.search(text):
        raise InputError(
            "This is a drawing of the board, which leaves out the hidden cards. For a form that "
            "has them all, add --format text to thieves deal."
        )
    lines = _read_lines(rules, text)
    named, unnamed = lines.named, lines.unnamed
    if not named and not unnamed:
        raise InputError("It holds no cards. Write one pile a line, as `deal --format text` does.")
    tops = named.get("foundations", []), named.get("king_foundations", [])
    untouched = is_untouched(rules, *tops, named.get("waste"))
    columns = [named[key] for key in sorted(key for key in named if isinstance(key, int))]
    piles, stock = columns or unnamed, named.get("stock")
    # Lines that have no label, or just a number, may be the rows of a fresh deal.
    may_be_rows = piles and untouched and lines.only_numbered and not (columns and unnamed)
    if may_be_rows and (lines.says_rows or are_rows(rules, piles, stock, notes)):
        notes.append("The cards are read in dealing order: row by row, and then the stock.")
        dealt = named.get("cells", []), *piles, stock or []
        deal = deal_out(rules, [card for pile in dealt for card in pile if card])
        is_all_up = "face_down" in named and not any(map(marked_count, piles))
        return deal | {"face_down": [0] * rules.columns} if is_all_up else deal
    if not may_be_rows and "face_down" not in named:
        refuse_rows_as_columns(rules, piles, is_labelled=bool(columns))
    _name_by_order(rules, named, unnamed)
    return _position(rules, named, untouched, notes)


@dataclass
class _Lines:
    named: dict[str | int, CardNames] = field(default_factory=dict)  # a column's key is its index
    unnamed: list[CardNames] = field(default_factory=list)
    only_numbered: bool = True  # whether each column's label is a bare number
    says_rows: bool = False  # by labels like `row 1:`, or by a line of headings over the columns


def _read_lines(rules: Rules, text: str) -> _Lines:
    lines, stock_goes_on = _Lines(), False
    for number, line in enumerate(text.splitlines(), 1):
        content = line.partition("#")[0].replace("\uff1a", ":")
        label, colon, rest = (part.strip() for part in content.rpartition(":"))
        row, is_headings = _ROW.fullmatch(label), _COLUMN_HEADINGS.fullmatch(content)
        lines.says_rows |= bool(row or is_headings)
        if is_headings:
            continue
        if colon and not label:  # as fc-solve starts each column
            label = f"t{sum(isinstance(key, int) for key in lines.named) + 1}"
        try:
            if rules.cells and (cell := _CELL.fullmatch(label)):
                _put_in_cell(rules, lines.named.setdefault("cells", []), cell[1], read_pile(rest))
                continue
            key = _read_label(label, rules) if colon and not row else None
            if key == "foundations":
                rest = _SUIT_AND_RANK.sub(lambda top: top[2] + top[1] if top[2] else "", rest)
            pile = rest.split() if key in ("redeals_used", "face_down") else read_pile(rest)
            if key == "cells" and pile and not rules.cells:
                raise InputError(f"{rules} has no free cells. Is it the right game?")
            if key == "cells" and pile:  # in which a dash stands for an empty one
                words = filter(None, _SEPARATORS.split(rest))
                pile = [card for word in words for card in read_pile(word) or [""]]
            if key in lines.named:
                raise InputError(f"'{label}' is given twice. Keep each pile on one line.")
            if row and int(row[1]) != len(lines.unnamed) + 1:
                raise InputError("List the rows in order, starting with row 1.")
        except InputError as error:
            is_another_form = not (lines.named or lines.unnamed or _A_CARD.search(content))
            raise InputError(f"Line {number}: {error}{f' {FORMS}' * is_another_form}") from None
        lines.only_numbered &= label.isdigit() or not isinstance(key, int)
        if key is not None:
            # A stock that comes after the columns may go on for several lines.
            has_columns = lines.unnamed or rules.columns - 1 in lines.named
            lines.named[key], stock_goes_on = pile, key == "stock" and bool(has_columns)
        elif stock_goes_on:
            lines.named["stock"] += pile
        elif _SEPARATORS.sub("", rest):
            lines.unnamed.append(pile)
    return lines


def _put_in_cell(rules: Rules, cells: CardNames, number: str, cards: CardNames) -> None:
    index = read_number(number, f"A cell of {rules}", 1, rules.cells) - 1
    cells += [""] * (rules.cells - len(cells))
    if cells[index] or cards[1:]:
        raise InputError(f"Cell {number} has more than one card. Write a column as t{number}.")
    cells[index] = "".join(cards)


def _read_label(label: str, rules: Rules) -> str | int:
    column = _COLUMN.fullmatch(label)
    if not column:
        return _LABELS[match_name(label, _LABELS, "pile")]
    if 1 <= int(column[2]) <= rules.columns:
        return int(column[2]) - 1
    if column[1]:
        raise InputError(
            f"{rules} has columns 1 to {rules.columns}. Renumber, or change the rules."
        )
    raise InputError(f"Piles that are numbered in this way cannot be read. {FORMS}")


def read_pile(text: str) -> CardNames:
    if OUR_NAMES.issuperset(words := text.split()):
        return words
    return [
        "<" * word.startswith("<") + card
        for word in _SEPARATORS.split(text)
        if not _NOTHING.fullmatch(word)
        for card in cards_in(word.strip("<>"))
    ]


def _name_by_order(
    rules: Rules, named: dict[str | int, CardNames], unnamed: list[CardNames]
) -> None:
    """Lines without labels are the columns from the left, and then perhaps the stock."""
    if not unnamed:
        return
    columns: list[str | int] = list(range(rules.columns))
    dealt = [column for column, depth in zip(columns, rules.column_depths, strict=True) if depth]
    for keys in ([*columns, "stock"], columns, [*dealt, "stock"]):
        if len(keys) == len(unnamed) and not named.keys() & set(keys):
            named.update(zip(keys, unnamed, strict=True))
            return
    raise InputError(
        f"{len(unnamed)} lines have no label, but {rules} has {rules.columns} columns and a stock. "
        "Start each line with t1:, t2:, ..., foundations:, waste: or stock:."
    )


def _position(
    rules: Rules, named: dict[str | int, CardNames], untouched: bool, notes: Notes
) -> dict[str, Any]:
    def faces(pile: CardNames) -> CardNames:
        return [card.lstrip("<") for card in pile]

    columns = [named.get(column, []) for column in range(rules.columns)]
    position: dict[str, Any] = {
        "tableau": list(map(faces, columns)),
        "face_down": [_face_down(number, column) for number, column in enumerate(columns, 1)],
        **{key: faces(named.get(key, [])) for key in _OTHER_PILES},
        "redeals_used": " ".join(named.get("redeals_used", ["0"])),
    }
    if "face_down" in named and f"face_down: {' '.join(named['face_down'])}".lower() != AS_MARKED:
        raise InputError(f'Write a face-down card like <QD>. The only such line is "{AS_MARKED}".')
    if not any(position["face_down"]) and "face_down" not in named:
        position["face_down"] = face_down_if_fresh(rules, columns, untouched, notes)
    held = sum(map(len, columns)) + len(position["stock"]) + sum(map(bool, position["cells"]))
    if untouched and "foundations" not in named and held < rules.cards:
        position |= set_out(rules)
    return position


def _face_down(number: int, column: CardNames) -> int:
    return count_face_down(
        [card.startswith("<") for card in column],
        f"In t{number}, a face-down card lies on a face-up one. List the column from the bottom "
        "up.",
    )


def to_card_rows(layout: Layout) -> Iterator[list[Any]]:
    """A last row gives the number of redeals as its `place`, if there have been any."""
    columns = enumerate(zip(layout.tableau, layout.face_down, strict=True), 1)
    piles = [(f"t{number}", *column) for number, column in columns]
    piles += [("f", layout.foundations, 0), ("k", layout.king_foundations, 0)]
    piles += [(f"c{number}", (card,), 0) for number, card in enumerate(layout.cells, 1) if card]
    piles += [("w", layout.waste, 0)]
    piles += [("s", layout.stock, len(layout.stock))]
    for pile, cards, face_down in piles:
        for place, card in enumerate(card_names(cards), 1):
            yield [pile, place, card, place <= face_down]
    if layout.redeals_used:
        yield [_REDEALS, layout.redeals_used, None, None]


def card_rows_as_text(text: str) -> str | None:
    """The same position with one pile a line, or None if the text is not such a table."""
    header, rows = read_csv(iter(text.splitlines(keepends=True)), CARD_COLUMNS)
    if not set(header) >= set(CARD_COLUMNS):
        return None
    piles: dict[str, dict[int, str]] = {}
    for _, cells in rows:
        row = dict(zip(header, cells, strict=False))
        pile, place, card, face_down = (row.get(name, "") for name in CARD_COLUMNS)
        if not (pile or place or card):
            continue
        pile, number = pile.lower(), read_number(place, f"A place in {quoted(pile)}", 0, 10**9)
        if number in piles.setdefault(pile, {}):
            raise InputError(f"Place {number} of {quoted(pile)} is given twice. Keep one.")
        is_down = pile.startswith("t") and read_flag(face_down, "face_down")
        piles[pile][number] = str(number) if pile == _REDEALS else f"<{card}>" if is_down else card
    lines = [" ".join([f"{p}:", *(cards[n] for n in sorted(cards))]) for p, cards in piles.items()]
    return "\n".join([*lines, AS_MARKED])
