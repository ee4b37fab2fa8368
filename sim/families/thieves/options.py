"""The rule options, each with its default, its possible values and its meaning."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sim.cards import (
    BUILDS,
    MAX_CARDS,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_DECKS,
    MAX_DRAW,
    MAX_RANKS,
    MAX_REDEALS,
    SPACES,
    SUIT_LETTERS,
    SUITS,
)
from sim.errors import InputError
from sim.family import TAKE_BACK, Option, choice_option, flag_option, number_option
from sim.parsing.values import match_name, read_number

if TYPE_CHECKING:
    from sim.rules import Rules

PerColumn = int | tuple[int, ...]


def _read_per_column(value: object, name: str) -> PerColumn:
    if isinstance(value, str):
        pieces = re.split(r"\s*,\s*|\s+", value.strip("[]() "))
        value = pieces if len(pieces) > 1 else pieces[0]
    read = partial(read_number, name=name, low=0, high=MAX_CARDS, also=", or one per column")
    if isinstance(value, Sequence) and not isinstance(value, str):
        return tuple(map(read, value))
    return read(value)


def _read_redeals(value: object, name: str) -> int | str:
    if isinstance(value, str) and value.strip().isalpha():
        return match_name(value, ["unlimited"], "number of redeals")
    return read_number(value, name, 0, MAX_REDEALS, " or 'unlimited'")


def _per_column(default: int, meaning: str, sentences: Mapping[Any, str]) -> Option:
    return Option(
        default, _read_per_column, "a number, or one per column", meaning, sentences, True
    )


OPTIONS = {
    "decks": number_option(
        2, 1, MAX_DECKS, "number of packs", "The game uses one pack.", "The game uses {} packs."
    ),
    "ranks": number_option(
        13, 3, MAX_RANKS, "ranks in a suit, from the ace up", "", "Each suit has {} ranks."
    ),
    "columns": number_option(
        10, 1, MAX_COLUMNS, "number of columns", "There is one column.", "There are {} columns."
    ),
    "depth": _per_column(
        4,
        "cards dealt to a column",
        {
            0: "The columns start empty.",
            1: "Each column starts with one card.",
            tuple: "From left to right, the columns start with {} cards.",
            None: "The columns start with {} cards each.",
        },
    ),
    "face_down": _per_column(
        0,
        "cards of a column that are dealt face down",
        {
            0: "All cards in the columns are face up.",
            1: "The bottom card of each column is face down.",
            tuple: "From left to right, the columns have {} cards face down.",
            None: "The columns have {} cards face down each.",
        },
    ),
    "build": choice_option(
        BUILDS,
        "suits that columns are built in",
        "Columns are built down in the same suit.",
        "Columns are built down in alternate colours.",
        "Columns are built down in any suit but the same one.",
        "Columns are built down in any suit.",
    ),
    "groups": flag_option(
        False,
        "a built run moves as one",
        "A built run of cards can be moved as one.",
        "Cards are moved one at a time.",
    ),
    "spaces": choice_option(
        SPACES,
        "what an empty column takes",
        "An empty column takes any card.",
        "An empty column takes only a king.",
        "An empty column stays empty.",
        "An emptied column is refilled from the waste or the stock.",
    ),
    "aces_out": flag_option(
        False,
        "aces start on the foundations",
        "The aces start on the foundations.",
        "The aces are shuffled in with the rest.",
    ),
    "take_back": TAKE_BACK,
    "draw": number_option(
        1,
        1,
        MAX_DRAW,
        "cards turned at a time",
        "The stock is turned one card at a time.",
        "The stock is turned {} cards at a time.",
    ),
    "redeals": Option(
        0,
        _read_redeals,
        f"0-{MAX_REDEALS}, unlimited",
        "times the waste may be turned over",
        {
            0: "You go through the stock only once.",
            1: "The waste can be turned over and dealt again once.",
            "unlimited": "The waste can be turned over and dealt again without limit.",
            None: "The waste can be turned over and dealt again {} times.",
        },
        is_mixed=True,
    ),
    "cells": Option(
        0,
        partial(read_number, low=0, high=MAX_CELLS),
        f"0-{MAX_CELLS}",
        "free cells, each of which holds any one card",
        {
            0: "There are no free cells.",
            1: "There is one free cell, which holds any one card.",
            None: "There are {} free cells, each of which holds any one card.",
        },
    ),
    "cells_dealt": flag_option(
        False,
        "the cells are dealt a card each",
        "The cells are dealt a card each.",
        "The cells start empty.",
    ),
}


def settle(options: dict[str, Any]) -> dict[str, Any]:
    columns = options["columns"]
    depth, face_down = (_collapsed(options[name], name, columns) for name in ("depth", "face_down"))
    depths, hidden = (v if isinstance(v, tuple) else (v,) * columns for v in (depth, face_down))
    cards = options["decks"] * SUITS * options["ranks"]
    aces = tuple(
        f"A{suit}" for suit in sorted(SUIT_LETTERS * options["decks"] * options["aces_out"])
    )
    available, in_cells = cards - len(aces), options["cells"] * options["cells_dealt"]
    if sum(depths) + in_cells > available:
        raise InputError(
            f"The columns{' and cells' * bool(in_cells)} need {sum(depths) + in_cells} cards, but "
            f"the pack has only {available}"
            f"{' without its aces' if options['aces_out'] else ''}. "
            "Lower depth or columns, or raise decks or ranks."
        )
    for column, (dealt, down) in enumerate(zip(depths, hidden, strict=True), 1):
        if down and down >= dealt:
            raise InputError(
                f"Column {column} has depth {dealt} and face_down {down}, but its top "
                "card must show. Make face_down less than depth."
            )
    derived: dict[str, Any] = {"cards": cards, "column_depths": depths, "column_face_down": hidden}
    derived["many_moves"] = options["build"] != "suit" and options["decks"] > 1
    derived["long_games"] = bool(options["redeals"])
    cells = ["cells"] * bool(options["cells"])
    keys = "tableau", "face_down", "foundations", *cells, "waste", "stock", "redeals_used"
    derived |= {"position_keys": keys, "set_out": {"foundations": aces}}
    derived |= {"cells_dealt": bool(in_cells), "dealt_to_cells": in_cells}
    return options | {"depth": depth, "face_down": face_down} | derived


def _collapsed(value: PerColumn, name: str, columns: int) -> PerColumn:
    """Turn a list of equal numbers into that number, so that equal rules are written one way."""
    if isinstance(value, int):
        return value
    if len(value) != columns:
        raise InputError(
            f"{name} lists {len(value)} numbers for {columns} columns. "
            f"Give {name} as one number, or one per column."
        )
    return value[0] if len(set(value)) == 1 else value


def in_words(rules: "Rules") -> str:
    dealt = sum(rules.column_depths) + rules.dealt_to_cells + len(rules.set_out["foundations"])
    stock = rules.cards - dealt
    passages = {
        "{decks}": True,
        "{ranks}": rules.ranks < MAX_RANKS,
        f"You win by moving all {rules.cards} cards to the foundations, which are built up in suit "
        "from the ace.": True,
        "{aces_out}": rules.aces_out,
        "{columns} {depth}": True,
        "{face_down}": any(rules.column_depths),
        "{cells} {cells_dealt}": rules.cells,
        "{build} {groups} {spaces}": True,
        f"The stock starts with {stock} card{'s' * (stock > 1)}. {{draw}} Turned cards go to the "
        "waste, whose top card can be played. {redeals}": stock,
        "{take_back}": True,
    }
    return " ".join(words for words, applies in passages.items() if applies)


def nearby_values(base: "Rules") -> dict[str, Sequence[Any]]:
    deepest = max(base.column_depths)
    return {
        **dict.fromkeys(("groups", "aces_out", "take_back", "cells_dealt"), (False, True)),
        "decks": (1, 2, 3),
        "ranks": (9, 11, 13),
        "columns": [base.columns + step for step in (-2, -1, 1, 2)],
        "depth": (deepest - 1, deepest + 1, 2 if deepest == 0 else deepest),
        "face_down": (0, 1, deepest - 1),
        "build": BUILDS,
        "spaces": SPACES,
        "draw": (1, 2, 3),
        "redeals": (0, 1, 2, "unlimited"),
        "cells": (0, 1, 2, 4),
    }
