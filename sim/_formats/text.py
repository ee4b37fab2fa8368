"""Positions as plain text, one pile a line. docs/solver.md describes the form."""

import re
from typing import Any

from sim._codes import CARD_NAMES, SUIT_LETTERS, read_card
from sim._errors import InputError
from sim._formats.layout import Layout, card_names
from sim._parsing import match_name
from sim._rules import Rules

_LABELS = {"stock": "stock", "s": "stock", "talon": "stock", "waste": "waste", "w": "waste"}
_LABELS |= {"foundations": "foundations", "foundation": "foundations", "f": "foundations"}
_LABELS |= {"home": "foundations", "redeals_used": "redeals_used"}
_COLUMN = re.compile(r"(?:t|c|col|column|pile|tableau)?\s*(\d{1,3})", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;\u200b\ufeff\"'\[\]]+")
_NOTHING = re.compile(r"[-\u2013\u2014.]*|empty|none", re.IGNORECASE)

Pile = list[str]


def to_plain_text(layout: Layout) -> str:
    lines = [
        [
            f"t{number}:",
            *(f"<{name}>" for name in card_names(cards[:down])),
            *card_names(cards[down:]),
        ]
        for number, (cards, down) in enumerate(
            zip(layout.tableau, layout.face_down, strict=True), 1
        )
    ]
    lines += [
        [f"{key}:", *card_names(getattr(layout, key))] for key in ("foundations", "waste", "stock")
    ]
    lines += [["redeals_used:", str(layout.redeals_used)]] * (layout.redeals_used > 0)
    return "".join(" ".join(line) + "\n" for line in lines)


def from_plain_text(rules: Rules, text: str) -> dict[str, Any]:
    named: dict[str | int, Pile] = {}
    unnamed: list[Pile] = []
    for number, line in enumerate(text.splitlines(), 1):
        content = line.partition("#")[0].replace("\uff1a", ":")
        label, colon, rest = content.rpartition(":")
        words = [word for word in _SEPARATORS.split(rest) if word]
        try:
            key = _read_label(label.strip(), rules) if colon else None
            pile = words if key == "redeals_used" else _read_pile(words)
            if key in named:
                raise InputError(f"'{label.strip()}' is given twice. Keep each pile on one line.")
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
        if key is not None:
            named[key] = pile
        elif words:
            unnamed.append(pile)
    if not named and not unnamed:
        raise InputError("It holds no cards. Write one pile a line, as `deal --format text` does.")
    _name_by_order(rules, named, unnamed)
    return _position(rules, named)


def _read_label(label: str, rules: Rules) -> str | int:
    column = _COLUMN.fullmatch(label)
    if not column:
        return _LABELS[match_name(label, _LABELS, "pile")]
    if not 1 <= int(column[1]) <= rules.columns:
        raise InputError(
            f"{rules} has columns 1 to {rules.columns}. Renumber, or change the rules."
        )
    return int(column[1]) - 1


def _read_pile(words: list[str]) -> Pile:
    """Card names, with a face-down one still marked by a leading `<`."""
    pile = [
        "<" * word.startswith("<") + CARD_NAMES[read_card(word.strip("<>"))]
        for word in words
        if not _NOTHING.fullmatch(word)
    ]
    down = [card.startswith("<") for card in pile]
    if down != sorted(down, reverse=True):
        raise InputError("A face-down card lies on a face-up one. List columns from the bottom up.")
    return pile


def _name_by_order(rules: Rules, named: dict[str | int, Pile], unnamed: list[Pile]) -> None:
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


def _position(rules: Rules, named: dict[str | int, Pile]) -> dict[str, Any]:
    def faces(pile: Pile) -> Pile:
        return [card.lstrip("<") for card in pile]

    columns = [named.get(column, []) for column in range(rules.columns)]
    position: dict[str, Any] = {
        "tableau": list(map(faces, columns)),
        "face_down": [sum(card.startswith("<") for card in column) for column in columns],
        **{key: faces(named.get(key, [])) for key in ("foundations", "waste", "stock")},
        "redeals_used": " ".join(named.get("redeals_used", ["0"])),
    }
    # A fresh deal need not spell out what the rules already say of it.
    if tuple(map(len, columns)) == rules.column_depths and not position["waste"]:
        if not any(position["face_down"]):
            position["face_down"] = rules.column_face_down
        if rules.aces_out and "foundations" not in named:
            position["foundations"] = [f"A{suit}" for suit in SUIT_LETTERS * rules.decks]
    return position
