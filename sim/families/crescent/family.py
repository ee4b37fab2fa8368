"""The declaration of this family: its options and its piles."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from sim.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_SYMBOLS
from sim.errors import InputError
from sim.families.crescent.causes import CAUSES
from sim.family import (
    ALL,
    OF_THIEVES_ALONE,
    TAKE_BACK,
    Family,
    Option,
    Pile,
    choice_option,
    column_piles,
    face_down_option,
    flag_option,
    settle_face_down,
    stock_pile,
    top_cards_last,
)
from sim.parsing.values import read_number

if TYPE_CHECKING:
    from sim.rules import Rules

_COLUMNS, _DEPTH, _MOST_REDEALS = 16, 6, 9

_OPTIONS = {
    "redeals": Option(
        3,
        partial(read_number, low=0, high=_MOST_REDEALS),
        f"0-{_MOST_REDEALS}",
        "times that each column's bottom card may go to its top",
        {0: "There is no redeal.", 1: "There is one redeal.", None: "There are {} redeals."},
        is_mixed=True,
    ),
    "wrap": flag_option(
        True,
        "a king and an ace may be built on each other",
        "A king and an ace can be built on each other.",
        "A king and an ace cannot be built on each other.",
    ),
    "spaces": choice_option(
        ("none", "any"),
        "what an empty column takes",
        "An empty column stays empty.",
        "An empty column takes any card.",
    ),
    "take_back": TAKE_BACK,
    "face_down": face_down_option(0),
}


def _settle(options: dict[str, Any]) -> dict[str, Any]:
    aces, kings = (tuple(rank + suit for suit in SUIT_LETTERS) for rank in "AK")
    return (
        options
        | settle_face_down(options["face_down"], [_DEPTH] * _COLUMNS)
        | {
            "cards": 104,
            "columns": _COLUMNS,
            "set_out": {"foundations": aces, "king_foundations": kings},
            "position_keys": (
                "tableau",
                "face_down",
                "foundations",
                "king_foundations",
                "redeals_used",
            ),
        }
    )


def _nearby_values(base: "Rules") -> dict[str, Sequence[Any]]:
    return {
        "redeals": [base.redeals + step for step in (-2, -1, 1, 2)],
        "wrap": (False, True),
        "spaces": ("none", "any"),
        "take_back": (False, True),
        "face_down": (0, ALL),
    }


def _in_words(rules: "Rules") -> str:
    redeal = "A redeal moves the bottom card of each column to its top." * bool(rules.redeals)
    return (
        "The game uses 2 packs. An ace and a king of each suit start as the foundations. You win "
        "by building the aces up and the kings down, in suit. The other cards are dealt to "
        f"{_COLUMNS} columns of {_DEPTH}. {{face_down}} Columns are built up or down in suit, one "
        f"card at a time. {{wrap}} {{spaces}} {{redeals}} {redeal} A card can move between the two "
        "foundations of its suit when it fits. {take_back}"
    )


def _piles(rules: "Rules", position: Mapping[str, Any]) -> list[Pile]:
    piles = []
    side: Literal["middle", "right"]
    for name, key, title, side, ranks in (
        ("f", "foundations", "Aces", "middle", RANK_LETTERS),
        ("k", "king_foundations", "Kings", "right", RANK_LETTERS[::-1]),
    ):
        heights = {top[1]: ranks.index(top[0]) + 1 for top in position[key]}
        for suit, sign in zip(SUIT_LETTERS, SUIT_SYMBOLS, strict=True):
            cards = [rank + suit for rank in ranks[: heights.get(suit, 0)]]
            piles.append(Pile(f"{name}{suit}0", name, title, cards, "squared", 0, side, sign=sign))
    left = rules.redeals - position["redeals_used"]
    redeal = stock_pile(position)._replace(title="Redeals left", sign="↻", count_shown=left)
    return [*piles, redeal, *column_piles(position, 1, _COLUMNS // 2)]


def _check_foundations(tops: list[str]) -> None:
    if len({top[1] for top in tops}) < len(tops):
        raise InputError(
            "In Crescent, a suit has one foundation that is built up and one that is built down. "
            "List the top card of the second under king_foundations."
        )


CRESCENT = Family(
    name="crescent",
    options=_OPTIONS,
    settle=_settle,
    nearby_values=_nearby_values,
    best_known=("crescent",),
    summary="Crescent has two packs, and sixteen columns of six cards that are built up or down in "
    "suit. Each suit goes home both up from an ace and down from a king, with three redeals.",
    in_words=_in_words,
    piles=_piles,
    causes=CAUSES,
    pysol_order=top_cards_last,
    check_foundations=_check_foundations,
    lacks=OF_THIEVES_ALONE | {"peek": "it has no stock to peek at"},
    search_slowdown=4,
)
