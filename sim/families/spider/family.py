"""The declaration of this family: its options, its piles and its causes of loss."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.cards import MAX_COLUMNS, RANK_LETTERS
from sim.errors import InputError
from sim.families.spider.causes import CAUSES
from sim.family import (
    ALL,
    OF_THIEVES_ALONE,
    Family,
    Option,
    Pile,
    column_piles,
    face_down_option,
    flag_option,
    number_option,
    settle_face_down,
    stock_pile,
    top_cards_last,
)
from sim.parsing.values import quoted, read_number

if TYPE_CHECKING:
    from sim.rules import Rules

_CARDS, _RUNS, _ROWS_IN_STOCK = 104, 8, 5
_SUITS_USED = {1: "C", 2: "CH", 4: "CDHS"}


def _read_suits(value: object, name: str) -> int:
    if str(value).strip() in ("0", "3"):
        raise InputError(f"{name} must be 1, 2 or 4, not {quoted(value)}.")
    return read_number(value, name, 1, 4, ", other than 3")


_OPTIONS = {
    "suits": Option(
        4,
        _read_suits,
        "1, 2, 4",
        "different suits among the 104 cards",
        {1: "All the cards are of one suit.", None: "The cards are of {} suits."},
    ),
    "columns": number_option(10, 4, MAX_COLUMNS, "number of columns", "", "There are {} columns."),
    "face_down": face_down_option(ALL),
    "draw_with_spaces": flag_option(
        False,
        "a row may be dealt while a column is empty",
        "A row can be dealt while a column is empty.",
        "No row can be dealt while a column is empty.",
    ),
    "mixed_runs": flag_option(
        False,
        "a run of mixed suits moves as one",
        "A run can be moved as one even if its suits are mixed.",
        "A run can be moved as one only if it is all of one suit.",
    ),
    "spades": flag_option(
        False,
        "with one or two suits, the black cards are spades",
        "The black cards are spades.",
        "The black cards are clubs.",
    ),
}


def _settle(options: dict[str, Any]) -> dict[str, Any]:
    """The stock always has five rows. Any cards left over go to evenly spaced columns."""
    columns, spades = options["columns"], options["spades"] and options["suits"] < 4
    depth, extra = divmod(_CARDS - _ROWS_IN_STOCK * columns, columns)
    deeper = {n * (columns - 1) // max(extra - 1, 1) for n in range(extra)}
    depths = [depth + (column in deeper) for column in range(columns)]
    return (
        options
        | settle_face_down(options["face_down"], depths)
        | {
            "cards": _CARDS,
            "spades": spades,
            "suits_used": _SUITS_USED[options["suits"]].replace("C", "S" if spades else "C"),
            "position_keys": ("tableau", "face_down", "foundations", "stock"),
        }
    )


def _nearby_values(base: "Rules") -> dict[str, Sequence[Any]]:
    return {
        "suits": list(_SUITS_USED),
        "columns": [base.columns + step for step in (-2, -1, 1, 2)],
        "face_down": (0, 2, ALL),
        "draw_with_spaces": (False, True),
        "mixed_runs": (False, True),
        "spades": (),  # which changes only the names of the cards
    }


def _in_words(rules: "Rules") -> str:
    return (
        f"There are {_CARDS} cards. {{suits}} You win by making {_RUNS} runs from king to ace, "
        "each in one suit. A finished run goes home. {columns} They start with "
        f"{sum(rules.column_depths)} cards in all. {{face_down}} Columns are built down in any "
        "suit. {mixed_runs} An empty column takes any card. The stock has "
        f"{_ROWS_IN_STOCK} more rows, and each deals one card to every column. {{draw_with_spaces}}"
    )


def _piles(rules: "Rules", position: Mapping[str, Any]) -> list[Pile]:
    runs = [[rank + king[1] for rank in RANK_LETTERS] for king in position["foundations"]]
    runs += [[]] * (_RUNS - len(runs))
    home = (Pile(f"f{n}", "f", "Home", run, "squared", 0, "right") for n, run in enumerate(runs))
    return [*home, stock_pile(position), *column_piles(position, 1)]


def _check_foundations(tops: list[str]) -> None:
    for top in (top for top in tops if top[0] != "K"):
        raise InputError(
            f"{top} cannot be on top of a foundation in Spider. List a king for each run home."
        )


SPIDER = Family(
    name="spider",
    options=_OPTIONS,
    settle=_settle,
    nearby_values=_nearby_values,
    best_known=("spider", "spider-2-suits", "spider-1-suit"),
    summary="Spider has 104 cards in four suits, and ten columns that are built down in any suit. "
    "Only a run of one suit moves together, and a whole one from king to ace goes home.",
    in_words=_in_words,
    piles=_piles,
    causes=CAUSES,
    pysol_order=top_cards_last,
    check_foundations=_check_foundations,
    lacks=OF_THIEVES_ALONE,
    search_slowdown=8,
)
