"""The declaration of this family: its piles, how they lie, and how PySolFC deals them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sim.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_SYMBOLS
from sim.errors import InputError
from sim.families.thieves.causes import CAUSES
from sim.families.thieves.options import OPTIONS, in_words, nearby_values, settle
from sim.family import Family, Pile, column_piles, stock_pile

if TYPE_CHECKING:
    from sim.rules import Rules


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
    stock = stock_pile(position)
    if rules.redeals:
        redeals = f", redeals used: {position['redeals_used']} of {rules.redeals}"
        stock = stock._replace(sign="↻", note=redeals)
    waste = Pile("w", "w", "Waste", position["waste"], "across", 1, "left", takes_cards=False)
    cells = (
        Pile(f"c{n}", f"c{n}", "Cells", [card] if card else [], "squared", 1, "right")
        for n, card in enumerate(position.get("cells", []), 1)
    )
    return [*piles, stock, waste, *cells, *column_piles(position, 2)]


#: PySolFC's games, by their packs, their columns, and whether those get deeper to the right.
_STAIRCASES = {
    (1, 7, True): "Klondike",
    (1, 7, False): "Small Harp",
    (2, 9, True): "Double Klondike",
    (2, 10, False): "Big Harp",
}


def _dealing_order(rules: "Rules") -> list[int]:
    """Where columns differ in depth, each game has its own way."""
    depths, columns = rules.column_depths, range(rules.columns)
    if len(set(depths)) == 1:
        return [*columns] * depths[0]
    # The covered cards go row by row, and then every top card.
    rows = [[c for c in columns if row + 1 < depths[c]] for row in columns]
    rising = tuple(column + 1 for column in columns)
    game = _STAIRCASES.get((rules.decks, rules.columns, depths == rising))
    if not game or depths not in (rising, rising[::-1]):
        raise InputError(
            f"We do not know how PySolFC would deal {rules}. Where columns differ in depth, we "
            f"know only {', '.join(_STAIRCASES.values())}. Give the position in a file instead."
        )
    rows = [*(rows if depths == rising else rows[::-1]), [*columns]]
    return [column for row in rows for column in (row[::-1] if game == "Klondike" else row)]


THIEVES = Family(
    name="thieves",
    options=OPTIONS,
    settle=settle,
    nearby_values=nearby_values,
    best_known=("forty-thieves", "robie", "klondike"),
    summary="Forty Thieves has two packs, ten columns of four cards that are built down in suit, "
    "and one pass through the stock.",
    in_words=in_words,
    piles=_piles,
    causes=CAUSES,
    pysol_order=_dealing_order,
    engine_at="engine.tables:ENGINE",
    solver_at="solver.deciding:SOLVER",
    network_at="evaluation.inputs:network_kind",
    player_at="players.{}:",
)
