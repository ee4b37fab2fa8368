"""Fresh deals: laying out a pack as the rules deal it, and supplying what a file leaves unsaid."""

from collections.abc import Sequence
from typing import Any

from sim._codes import SUIT_LETTERS
from sim._errors import InputError
from sim._formats.layout import Pile
from sim._rules import Rules

#: What a reader assumed that its user might not expect, in sentences.
Notes = list[str]


def starting_aces(rules: Rules) -> list[str]:
    return [f"A{suit}" for suit in sorted(SUIT_LETTERS * rules.decks * rules.aces_out)]


def row_lengths(rules: Rules) -> list[int]:
    """How many cards each row of a fresh deal has."""
    depths = rules.column_depths
    return [sum(depth > row for depth in depths) for row in range(max(depths))]


def deal_out(rules: Rules, cards: Pile) -> dict[str, Any]:
    """The deal of a pack in dealing order: row by row from the left, and then the stock.

    With `aces_out`, the aces may be anywhere in the pack, or left out. A card that is marked as
    face down must land where the rules put one.
    """
    pack = [card for card in cards if not (rules.aces_out and card.lstrip("<")[0] == "A")]
    if len(pack) != rules.cards - len(starting_aces(rules)):
        raise InputError(
            f"There are {len(cards)} cards, but {rules} has {rules.cards}. A deal in dealing "
            "order lists every card, the stock's too."
        )
    depths, hidden = rules.column_depths, rules.column_face_down
    places = [(c, row) for row in range(max(depths)) for c in range(len(depths)) if row < depths[c]]
    tableau: list[Pile] = [[] for _ in depths]
    for (column, row), card in zip(places, pack, strict=False):
        if card.startswith("<") and row >= hidden[column]:
            raise InputError(
                f"{card[1:]} is marked as face down, but read in rows it lies face up in {rules}. "
                "If the lines are columns, start them with t1:, t2: and so on."
            )
        tableau[column].append(card.lstrip("<"))
    return {
        "tableau": tableau,
        "face_down": list(hidden),
        "foundations": starting_aces(rules),
        "stock": [card.lstrip("<") for card in pack[len(places) :]],
    }


def is_untouched(rules: Rules, foundations: Sequence[str], waste: object) -> bool:
    """Whether the waste is empty and no card has been sent home, as in a fresh deal."""
    return not waste and sorted(foundations) in ([], starting_aces(rules))


def face_down_if_fresh(
    rules: Rules, tableau: Sequence[Sequence[object]], untouched: bool, notes: Notes
) -> list[int]:
    """How many cards of each column are face down, for a file that marks none as such."""
    depths = list(map(len, tableau))
    if not any(rules.column_face_down):
        return [0] * len(depths)
    by_depth = dict(zip(rules.column_depths, rules.column_face_down, strict=True))
    in_order = tuple(depths) == rules.column_depths
    if untouched and not in_order and depths == row_lengths(rules):
        raise InputError(
            f"These piles could be the rows of {rules}, or its columns from the right. Mark the "
            "face-down cards, or give the whole pack as one list in dealing order."
        )
    if untouched and sorted(depths) == sorted(rules.column_depths):
        notes.append("No card is marked as face down, so they are turned as in a fresh deal.")
        return list(rules.column_face_down) if in_order else [by_depth[n] for n in depths]
    notes.append("No card is marked as face down, and it is not a fresh deal, so all are face up.")
    return [0] * len(depths)
