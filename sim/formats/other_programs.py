"""The deals of other programs: Solvitaire's JSON, and PySolFC's game numbers."""

import re
from collections import Counter
from typing import Any

from pysol_cards.cards import ms_rearrange
from pysol_cards.random import LCRandom31, MTRandom

from sim.cards import MAX_RANKS
from sim.errors import InputError
from sim.family import Notes
from sim.formats.layout import (
    Layout,
    card_names,
    cards_by_deck,
    count_face_down,
    face_down_if_fresh,
    foundation_cards,
    is_set_out,
    is_untouched,
    read_list,
    set_out,
    starting_aces,
)
from sim.moves import card_name, read_card
from sim.parsing.values import match_keys, read_number
from sim.rules import Rules

_KEYS = ("tableau piles", "stock", "waste", "foundations", "cells")
_SUITS = "CSHD"
# The first game number that uses the Mersenne Twister. `pysol_cards.random.shuffle` differs, and
# still uses the older generator for this number.
_FIRST_MERSENNE = 32_000
_LAST_NUMBER = 10**20 - 1
_PYSOL_NUMBER = re.compile(r"#?\s*(?P<ms>ms)?(?P<digits>\d+(?:[-_, ]\d+)*)", re.IGNORECASE)


# Deals in the JSON of the Solvitaire solver.
#
# It writes tens as `10S` and face-down cards in lower case, lists the next stock card last, and
# lists every card on the foundations. Its reader puts all the listed cards of a suit on one
# foundation, so it cannot be told of a second. With no such list, it sets out every ace if its
# rules say to.


def is_solvitaire(content: object) -> bool:
    return isinstance(content, dict) and any("piles" in key.lower() for key in content)


def to_solvitaire(rules: Rules, layout: Layout) -> dict[str, Any]:
    def spelled(cards: Any, face_down: int = 0) -> list[str]:
        tens = [name.replace("T", "10") for name in card_names(cards)]
        return [name.lower() for name in tens[:face_down]] + tens[face_down:]

    if "king_foundations" in layout.keys:
        raise InputError(f"Solvitaire cannot play {rules}, so it has no form for this position.")
    home = [card for top in layout.foundations for card in foundation_cards(top)]
    piles = {
        "tableau piles": list(map(spelled, layout.tableau, layout.face_down)),
        "stock": spelled(layout.stock[::-1]),
        "waste": spelled(layout.waste),
        "cells": ["".join(spelled(filter(None, [card]))) for card in layout.cells],
    }
    piles = {key: cards for key, cards in piles.items() if key.split()[0] in layout.keys}
    return piles if _has_just_twin_aces(rules, layout) else piles | {"foundations": spelled(home)}


def _has_just_twin_aces(rules: Rules, layout: Layout) -> bool:
    aces = starting_aces(rules)
    return rules.decks > 1 and bool(aces) and card_names(layout.foundations) == aces


def lost_in_solvitaire(rules: Rules, layout: Layout) -> str | None:
    """What that form cannot say about a position, if anything."""
    suits = [name[1] for name in card_names(layout.foundations)]
    if (
        "waste" in layout.keys
        and len(set(suits)) < len(suits)
        and not _has_just_twin_aces(rules, layout)
    ):
        return "that a suit has begun more than one foundation"
    if layout.redeals_used:
        return "how many redeals have been used"
    if any(layout.face_down) and not any(rules.column_face_down):
        return "that cards are face down in a game that deals them all face up"
    looks_fresh = sorted(map(len, layout.tableau)) == sorted(rules.column_depths)
    if looks_fresh and any(rules.column_face_down) and not any(layout.face_down):
        return "that every card is face up"
    return None


def from_solvitaire(rules: Rules, content: dict[str, Any], notes: Notes) -> dict[str, Any]:
    pairs = (("foundations" if key == "foundation" else key, v) for key, v in content.items())
    given = match_keys(pairs, _KEYS, "Solvitaire key")  # lonelybot's key is in the singular
    columns = [read_list(c, "A column") for c in read_list(given.get(_KEYS[0]), _KEYS[0])]
    listed = read_list(given.get("foundations", starting_aces(rules)), "foundations")
    # Other programs give one list for each foundation.
    home = [card for entry in listed for card in (entry if isinstance(entry, list) else [entry])]
    tops, waste = _tops(_cards(home, "foundations")), _cards(given.get("waste", []), "waste")
    # As in Solvitaire, case means nothing in a game that has no face-down cards.
    face_down = [_face_down(c) if any(rules.column_face_down) else 0 for c in columns]
    if not any(face_down):
        face_down = face_down_if_fresh(rules, columns, is_untouched(rules, tops, [], waste), notes)
    return {
        "tableau": [_cards(column, "A column") for column in columns],
        "face_down": face_down,
        "foundations": tops,
        "waste": waste,
        "cells": [card and card_name(card) for card in read_list(given.get("cells", []), "cells")],
        "stock": _cards(given.get("stock", []), "stock")[::-1],
    }


def _cards(value: object, name: str) -> list[str]:
    return list(map(card_name, read_list(value, name)))


def _face_down(column: Any) -> int:
    return count_face_down(
        [str(card).strip()[-1:].islower() for card in column],
        "A column has a lower-case card on an upper-case one. In Solvitaire's format lower case "
        "means face down, so write the face-up cards in upper case.",
    )


def _tops(home: list[str]) -> list[str]:
    """The foundations' top cards, from a list of all their cards.

    A list with gaps in its ranks cannot be complete, so it is taken to list only top cards.
    """
    tops = Counter(home)
    tops.subtract(card_names(read_card(card) - 1 for card in home if card[0] != "A"))
    return home if min(tops.values(), default=0) < 0 else list(tops.elements())


def pysol_deal(rules: Rules, number: object) -> dict[str, Any]:
    # PySolFC shows a number after a #. The prefix ms chooses its older generator.
    written = _PYSOL_NUMBER.fullmatch(number.strip()) if isinstance(number, str) else None
    is_ms = bool(written and written["ms"])
    number = re.sub(r"\D", "", written["digits"]) if written else number
    last = LCRandom31.MAX_SEED if is_ms else _LAST_NUMBER
    number = read_number(number, "A PySolFC game number", 1, last)
    if rules.ranks != MAX_RANKS:
        raise InputError("PySolFC deals only full packs. Leave ranks at 13, or use a seed.")
    pack = cards_by_deck(rules, _SUITS)
    if is_ms or number < _FIRST_MERSENNE:
        pack = LCRandom31(number).shuffle(ms_rearrange(pack))
    else:
        pack = MTRandom(number).shuffle(pack)
    cards = card_names(card for deck, card in pack if not is_set_out(rules, deck, card))
    cells = [cards.pop() for _ in range(rules.dealt_to_cells)]
    tableau: list[list[str]] = [[] for _ in range(rules.columns)]
    for column in rules.family.pysol_order(rules):
        tableau[column].append(cards.pop())
    piles = {"tableau": tableau, "cells": cells, "stock": cards[::-1]}
    return {**piles, "face_down": list(rules.column_face_down), **set_out(rules)}
