"""The rule options, each with its default, its possible values and its meaning."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from sim._codes import (
    BUILDS,
    MAX_CARDS,
    MAX_COLUMNS,
    MAX_DECKS,
    MAX_DRAW,
    MAX_RANKS,
    MAX_REDEALS,
    SPACES,
)
from sim._parsing import format_value, match_name, read_flag, read_number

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


class Option(NamedTuple):
    default: Any
    read: Callable[[Any, str], Any]
    values: str
    meaning: str
    #: A sentence for each value that needs its own. The key None has one for all the others.
    sentences: Mapping[Any, str]

    def describe(self, value: Any) -> str:
        """What this value of the option means for a player."""
        return (self.sentences.get(value) or self.sentences[None]).format(format_value(value))


def _number(default: int, low: int, high: int, meaning: str, one: str, many: str) -> Option:
    read = partial(read_number, low=low, high=high)
    return Option(default, read, f"{low}-{high}", meaning, {1: one, None: many})


def _per_column(default: int, meaning: str, sentences: Mapping[Any, str]) -> Option:
    return Option(default, _read_per_column, "a number, or one per column", meaning, sentences)


def _choice(words: Sequence[str], meaning: str, *sentences: str) -> Option:
    def read(value: object, name: str) -> str:
        return match_name(value, words, f"{name} value")

    return Option(
        words[0], read, ", ".join(words), meaning, dict(zip(words, sentences, strict=True))
    )


def _flag(default: bool, meaning: str, if_true: str, if_false: str) -> Option:
    return Option(default, read_flag, "true, false", meaning, {True: if_true, False: if_false})


OPTIONS = {
    "decks": _number(
        2, 1, MAX_DECKS, "packs shuffled together", "One pack is used.", "{} packs are used."
    ),
    "ranks": _number(
        13, 3, MAX_RANKS, "ranks in a suit, from the ace up", "", "Each suit has {} ranks."
    ),
    "columns": _number(
        10, 1, MAX_COLUMNS, "columns on the table", "There is one column.", "There are {} columns."
    ),
    "depth": _per_column(
        4,
        "cards dealt to a column",
        {
            0: "The columns start empty.",
            1: "Each column starts with one card.",
            None: "The columns start with {} cards each.",
        },
    ),
    "face_down": _per_column(
        0,
        "cards of a column that are dealt face down",
        {
            0: "All cards in the columns are face up.",
            1: "The bottom card of each column is face down.",
            None: "The columns have {} cards face down each.",
        },
    ),
    "build": _choice(
        BUILDS,
        "which suit may go on a card one rank higher",
        "Columns are built down in the same suit.",
        "Columns are built down in alternate colours.",
        "Columns are built down in any suit but the same one.",
        "Columns are built down in any suit.",
    ),
    "groups": _flag(
        False,
        "a built run moves as one",
        "A built run of cards can be moved as one.",
        "Cards are moved one at a time.",
    ),
    "spaces": _choice(
        SPACES,
        "what an empty column takes",
        "An empty column takes any card.",
        "An empty column takes only a king.",
        "An empty column stays empty.",
        "An emptied column is refilled from the waste or the stock.",
    ),
    "aces_out": _flag(
        False,
        "aces start on the foundations",
        "The aces start on the foundations.",
        "The aces are shuffled in with the rest.",
    ),
    "take_back": _flag(
        True,
        "a foundation's top card may go to a column",
        "Cards can be taken back from the foundations.",
        "Cards cannot be taken back from the foundations.",
    ),
    "draw": _number(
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
    ),
}
