"""Deals in the JSON of the Solvitaire solver.

It writes tens as `10S` and face-down cards in lower case, lists the next stock card last, and lists
every card on the foundations.
"""

import re
from collections import Counter
from typing import Any

from sim._codes import RANK_LETTERS, SUIT_LETTERS, read_card
from sim._errors import InputError
from sim._formats.layout import Layout, card_names, foundation_cards, read_list
from sim._parsing import match_keys
from sim._rules import Rules

_KEYS = ("tableau piles", "stock", "waste", "foundations")


def is_solvitaire(content: object) -> bool:
    return isinstance(content, dict) and any("piles" in key.lower() for key in content)


def to_solvitaire(layout: Layout) -> dict[str, Any]:
    def spelled(cards: Any, face_down: int = 0) -> list[str]:
        tens = [name.replace("T", "10") for name in card_names(cards)]
        return [name.lower() for name in tens[:face_down]] + tens[face_down:]

    home = [card for top in layout.foundations for card in foundation_cards(top)]
    return {
        "tableau piles": list(map(spelled, layout.tableau, layout.face_down)),
        "stock": spelled(layout.stock[::-1]),
        "waste": spelled(layout.waste),
        "foundations": spelled(home),
    }


def from_solvitaire(rules: Rules, content: dict[str, Any]) -> dict[str, Any]:
    given = match_keys(content, _KEYS, "Solvitaire key")
    columns = [read_list(c, "A column") for c in read_list(given.get(_KEYS[0]), _KEYS[0])]
    aces = [f"A{suit}" for suit in SUIT_LETTERS * rules.decks * rules.aces_out]
    return {
        "tableau": [_cards(column, "A column") for column in columns],
        # As in Solvitaire, case means nothing in a game that has no face-down cards.
        "face_down": [_face_down(c) if any(rules.column_face_down) else 0 for c in columns],
        "foundations": _tops(_cards(given.get("foundations", aces), "foundations")),
        "waste": _cards(given.get("waste", []), "waste"),
        "stock": _cards(given.get("stock", []), "stock")[::-1],
    }


def _cards(value: object, name: str) -> list[str]:
    def lettered(rank: re.Match[str]) -> str:
        return RANK_LETTERS[int(rank[0]) - 1]

    spelled = (re.sub(r"^1[0-3]?(?=\D)", lettered, str(card)) for card in read_list(value, name))
    return card_names(map(read_card, spelled))


def _face_down(column: Any) -> int:
    down = [str(card).strip()[-1:].islower() for card in column]
    if down != sorted(down, reverse=True):
        raise InputError(
            "A column has a lower-case card on an upper-case one. In Solvitaire's form lower "
            "case means face down, so write the face-up cards in upper case."
        )
    return sum(down)


def _tops(home: list[str]) -> list[str]:
    """The foundations' top cards, from a list of all their cards.

    A list with gaps in its ranks cannot be complete, so it is taken to list only top cards.
    """
    tops = Counter(home)
    tops.subtract(card_names(read_card(card) - 1 for card in home if card[0] != "A"))
    return home if min(tops.values(), default=0) < 0 else list(tops.elements())
