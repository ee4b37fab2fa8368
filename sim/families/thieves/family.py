"""The declaration of this family: its piles, how they lie, and its kinds of move."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sim.cards import HOME, MAX_COLUMNS, RANK_LETTERS, STOCK, SUIT_LETTERS, SUIT_SYMBOLS, WASTE
from sim.families.thieves.causes import CAUSES
from sim.families.thieves.options import OPTIONS, nearby_values, settle
from sim.family import Family, Pile

if TYPE_CHECKING:
    from sim.rules import Rules

_MOVE_KINDS = {
    "draw": "Drawing",
    "redeal": "Redealing",
    "home": "Sending a card home",
    "take-back": "Taking a card back",
    "build": "Building",
    "space": "Filling a space",
}


def _move_kind(source: int, target: int, target_was_empty: bool) -> str:
    if target in (WASTE, STOCK, HOME):
        return {WASTE: "draw", STOCK: "redeal", HOME: "home"}[target]
    if source == HOME:
        return "take-back"
    return "space" if target_was_empty else "build"


def _piles(rules: "Rules", position: Mapping[str, Any]) -> list[Pile]:
    piles = []
    for suit, sign in zip(SUIT_LETTERS, SUIT_SYMBOLS, strict=True):
        heights = [
            RANK_LETTERS.index(top[0]) + 1 for top in position["foundations"] if top[1] == suit
        ]
        heights = sorted(heights, reverse=True) + [0] * (rules.decks - len(heights))
        for number, height in enumerate(heights):
            cards = [rank + suit for rank in RANK_LETTERS[:height]]
            piles.append(
                Pile(f"f{suit}{number}", "f", "Home", cards, "squared", 0, "right", sign=sign)
            )
    cards = position["stock"][::-1]
    stock = Pile("s", "s", "Stock", cards, "face-down", 0, "left", len(cards), takes_cards=False)
    if rules.redeals:
        redeals = f", redeals used: {position['redeals_used']} of {rules.redeals}"
        stock = stock._replace(sign="↻", note=redeals)
    waste = Pile("w", "w", "Waste", position["waste"], "across", 1, "left", takes_cards=False)
    columns = enumerate(zip(position["tableau"], position["face_down"], strict=True), 1)
    tableau = (
        Pile(f"t{n}", f"t{n}", "", cards, "down", 2, "middle", down) for n, (cards, down) in columns
    )
    return [*piles, stock, waste, *tableau]


THIEVES = Family(
    name="thieves",
    options=OPTIONS,
    settle=settle,
    nearby_values=nearby_values,
    best_known=("forty-thieves", "robie", "klondike"),
    pile_names={n: f"t{n + 1}" for n in range(MAX_COLUMNS)} | {WASTE: "w", STOCK: "s", HOME: "f"},
    piles=_piles,
    move_kinds=_MOVE_KINDS,
    move_kind=_move_kind,
    causes=CAUSES,
)
