"""The deals of PySolFC, by its game numbers."""

from typing import Any

from pysol_cards.cards import ms_rearrange
from pysol_cards.random import LCRandom31, MTRandom

from sim._codes import MAX_RANKS, RANK_LETTERS
from sim._errors import InputError
from sim._parsing import read_number
from sim._rules import Rules

_SUITS = "CSHD"
# The first game number that uses the Mersenne Twister. `pysol_cards.random.shuffle` differs, and
# still uses the older generator for this number.
_FIRST_MERSENNE = 32_000
_LAST_NUMBER = 10**20 - 1


def pysol_deal(rules: Rules, number: object) -> dict[str, Any]:
    number = read_number(number, "A PySolFC game number", 1, _LAST_NUMBER)
    if rules.ranks != MAX_RANKS:
        raise InputError("PySolFC deals only full packs. Leave ranks at 13, or use a seed.")
    full_pack = [rank + suit for suit in _SUITS for rank in RANK_LETTERS] * rules.decks
    if number < _FIRST_MERSENNE:
        full_pack = LCRandom31(number).shuffle(ms_rearrange(full_pack))
    else:
        full_pack = MTRandom(number).shuffle(full_pack)
    aces = [card for card in full_pack if rules.aces_out and card[0] == "A"]
    full_pack = [card for card in full_pack if card not in aces]

    tableau: list[list[str]] = [[] for _ in range(rules.columns)]
    for column in _dealing_order(rules.column_depths):
        tableau[column].append(full_pack.pop())
    face_down = list(rules.column_face_down)
    return {
        "tableau": tableau,
        "face_down": face_down,
        "foundations": aces,
        "stock": full_pack[::-1],
    }


def _dealing_order(depths: tuple[int, ...]) -> list[int]:
    columns = range(len(depths))
    if depths != tuple(column + 1 for column in columns):
        return [column for row in range(max(depths)) for column in columns if row < depths[column]]
    # Klondike goes from the right: the covered cards row by row, and then every top card.
    covered = [column for row in columns for column in reversed(columns) if row < column]
    return [*covered, *reversed(columns)]
