"""Where every card lies, as plain values. A position's dict and board convert through this form."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from sim.cards import ACE, MAX_CARDS, MAX_RANKS, NO_CARD, SUIT_LETTERS, SUIT_STRIDE, SUITS
from sim.errors import InputError
from sim.family import Notes
from sim.moves import CARD_NAMES, read_card, read_cards
from sim.parsing.values import match_keys, quoted, read_number
from sim.rules import Rules

Cards = tuple[int, ...]
#: The names of cards that are being read. One that is face down starts with `<`.
CardNames = list[str]
_MAX_REDEALS_USED = 10**9  # low enough that further play cannot overflow the board's counter
_CARDS_NAMED = 12


class Layout(NamedTuple):
    """Where every card lies, as a value that can be compared and hashed."""

    keys: tuple[str, ...]  # those of the fields below that its game has
    tableau: tuple[Cards, ...]  # each from the bottom up
    face_down: tuple[int, ...]
    foundations: Cards  # the top cards, in the order of their names
    waste: Cards  # from the bottom up
    stock: Cards  # next card first
    redeals_used: int
    cells: Cards  # with NO_CARD for an empty one
    king_foundations: Cards  # like `foundations`

    def to_dict(self, names: Mapping[int, str] = CARD_NAMES) -> dict[str, Any]:
        def named(key: str) -> Any:
            if key == "tableau":
                return [list(map(names.__getitem__, column)) for column in self.tableau]
            if key == "redeals_used":
                return self.redeals_used
            return list(
                self.face_down if key == "face_down" else map(names.get, getattr(self, key))
            )

        return {key: named(key) for key in self.keys}

    def cards(self) -> Iterable[int]:
        """Including those under the foundations' tops."""
        home = *map(foundation_cards, self.foundations), *map(king_cards, self.king_foundations)
        return chain(*self.tableau, *home, self.waste, self.stock, filter(None, self.cells))

    def card_counts(self) -> Counter[int]:
        return Counter(self.cards())


POSITION_KEYS = Layout._fields[1:]


def card_names(cards: Iterable[int]) -> list[str]:
    return list(map(CARD_NAMES.__getitem__, cards))


def count_face_down(marks: list[bool], complaint: str) -> int:
    """How many of a column's cards are marked as face down. They must all be at the bottom."""
    if marks != sorted(marks, reverse=True):
        raise InputError(complaint)
    return sum(marks)


def by_name(cards: Iterable[int]) -> Cards:
    return tuple(sorted(cards, key=CARD_NAMES.__getitem__))


def foundation_cards(top: int) -> range:
    """The cards of a foundation, from its ace up."""
    return range(top - top % SUIT_STRIDE + ACE, top + 1)


def king_cards(top: int) -> range:
    """The cards of a foundation that is built down, from its king to its top."""
    return range(top - top % SUIT_STRIDE + MAX_RANKS, top - 1, -1)


def cards_by_deck(rules: Rules, suits: str = SUIT_LETTERS) -> list[tuple[int, int]]:
    """Each card of the pack with its deck, before any shuffle. A deck has its suits in this order.

    Where a game has fewer suits than four, each of its own stands in for several.
    """
    used = rules.suits_used
    letters = (
        used[suits.index(suit) * len(used) // SUITS] if len(used) < SUITS else suit
        for suit in suits
    )
    firsts = [SUIT_LETTERS.index(letter) * SUIT_STRIDE for letter in letters]
    ranks = range(ACE, rules.ranks + 1)
    return [
        (deck, first + rank) for deck in range(rules.decks) for first in firsts for rank in ranks
    ]


def is_set_out(rules: Rules, deck: int, card: int) -> bool:
    """Whether this copy of a card starts on a foundation."""
    return deck < sum(cards.count(CARD_NAMES[card]) for cards in rules.set_out.values())


def shuffled_cards(rules: Rules) -> list[tuple[int, int]]:
    """Those of `cards_by_deck` that a seed shuffles. With `aces_out`, the aces leave afterwards."""
    return [c for c in cards_by_deck(rules) if rules.aces_out or not is_set_out(rules, *c)]


def full_pack(rules: Rules) -> Counter[int]:
    return Counter(card for _, card in cards_by_deck(rules))


def read_layout(rules: Rules, position: object) -> Layout:
    """Check a position's dict. What passes is safe for the engine."""
    if not isinstance(position, Mapping):
        raise InputError(f"A position is a dict with the keys {', '.join(rules.position_keys)}.")
    given = match_keys(position, POSITION_KEYS, "position key")
    for key, value in given.items():
        if key not in rules.position_keys and value not in ([], (), 0, "0"):
            raise InputError(f"{rules} has no {key}. Is it the right game?")
    columns = read_list(given.get("tableau", []), "tableau")
    if len(columns) != rules.columns:
        raise InputError(
            f"The tableau has {len(columns)} columns, but {rules} has {rules.columns}. "
            "List every column, empty ones too, or change the rules."
        )
    tableau = tuple([read_cards(read_list(column, "A column")) for column in columns])
    most_redeals = rules.redeals if isinstance(rules.redeals, int) else _MAX_REDEALS_USED
    layout = Layout(
        rules.position_keys,
        tableau,
        _read_face_down(given.get("face_down", [0] * rules.columns), tableau),
        by_name(_read_cards(given.get("foundations", []), "foundations")),
        _read_cards(given.get("waste", []), "waste"),
        _read_cards(given.get("stock", []), "stock"),
        read_number(given.get("redeals_used", 0), "redeals_used", 0, most_redeals),
        _read_cells(rules, given.get("cells", [])),
        by_name(_read_cards(given.get("king_foundations", []), "king_foundations")),
    )
    rules.family.check_foundations(card_names(layout.foundations))
    rules.family.check_foundations(card_names(layout.king_foundations))
    _check_pack(rules, layout)
    return layout


def read_list(value: object, name: str) -> Sequence[Any]:
    if not isinstance(value, (list, Sequence)) or isinstance(value, (str, bytes)):
        raise InputError(f"{name} must be a list, not {quoted(value)}.")
    if len(value) > 2 * MAX_CARDS:
        raise InputError(f"{name} has {len(value)} entries; no pack has over {MAX_CARDS}.")
    return value


def _read_cards(value: object, name: str) -> Cards:
    return read_cards(read_list(value, name))


def _read_cells(rules: Rules, value: object) -> Cards:
    cells = [read_card(card) if card else NO_CARD for card in read_list(value, "cells")]
    if len(cells) > rules.cells:
        raise InputError(f"There are {len(cells)} cells, but {rules} has {rules.cells}.")
    return (*cells, *[NO_CARD] * (rules.cells - len(cells)))


def _read_face_down(value: object, tableau: Sequence[Cards]) -> tuple[int, ...]:
    counts = read_list(value, "face_down")
    if len(counts) != len(tableau):
        raise InputError(f"face_down needs one count for each of the {len(tableau)} columns.")
    if not any(counts) and {*map(type, counts)} == {int}:
        return tuple(counts)
    # A face-down card with nothing on it is turned, as it would have been in play.
    return tuple(
        min(read_number(count, f"face_down of column {n}", 0, len(cards)), len(cards[1:]))
        for n, (count, cards) in enumerate(zip(counts, tableau, strict=True), 1)
    )


@lru_cache(100)
def _sorted_pack(rules: Rules) -> list[int]:
    return sorted(full_pack(rules).elements())


def _check_pack(rules: Rules, layout: Layout) -> None:
    if sorted(layout.cards()) == _sorted_pack(rules):
        return
    held, pack = layout.card_counts(), full_pack(rules)
    differences = {"Missing": pack - held, "Surplus": held - pack}
    faults = " ".join(
        f"{fault}: {_listed(cards)}." for fault, cards in differences.items() if cards
    )
    advice = suit_advice(rules, card_names(held))
    raise InputError(
        f"The position must hold exactly the {rules.cards} cards of {rules}. {faults}{advice}"
    )


def suit_advice(rules: Rules, cards: Iterable[str]) -> str:
    """A sentence to add to a message, if the rules have other black cards than these."""
    for suit, value in (("S", "true"), ("C", "false")):
        if suit not in rules.suits_used and any(card[1] == suit for card in cards):
            return f" For those black cards, add +spades={value} to the rules."
    return ""


def _listed(cards: Counter[int]) -> str:
    listed = card_names(sorted(cards.elements()))
    more = len(listed) - _CARDS_NAMED
    return " ".join(listed[:_CARDS_NAMED]) + (f" and {more} more" if more > 0 else "")


def set_out(rules: Rules) -> dict[str, list[str]]:
    """The cards that start on the foundations, under their keys in a position."""
    return {key: list(cards) for key, cards in rules.set_out.items()}


def starting_aces(rules: Rules) -> list[str]:
    return list(rules.set_out.get("foundations", ()))


def row_lengths(rules: Rules) -> list[int]:
    """How many cards each row of a fresh deal has."""
    depths = rules.column_depths
    return [sum(depth > row for depth in depths) for row in range(max(depths))]


def deal_out(rules: Rules, cards: CardNames) -> dict[str, Any]:
    """The deal of a pack in dealing order: any cells, the rows from the left, and then the stock.

    Cards that start on the foundations may come first, or be left out. With `aces_out`, they may be
    anywhere. A card that is marked as face down must land where the rules put one.
    """
    out = sorted(chain(*rules.set_out.values()))
    pack = (
        cards[len(out) :]
        if len(cards) == rules.cards and sorted(cards[: len(out)]) == out
        else cards
    )
    pack = [card for card in pack if card.lstrip("<")[0] != "A"] if rules.aces_out else pack
    if len(pack) != rules.cards - len(out):
        raise InputError(
            f"There are {len(cards)} cards, but {rules} deals {rules.cards - len(out)}. A deal in "
            "dealing order lists every card that is dealt, the stock's too."
        )
    cells, pack = pack[: rules.dealt_to_cells], pack[rules.dealt_to_cells :]
    places, hidden = _places_in_pack(rules.column_depths), rules.column_face_down
    if "<" in "".join(pack):
        for column, down in zip(places, hidden, strict=True):
            for card in (pack[place] for place in column[down:] if pack[place].startswith("<")):
                raise InputError(
                    f"{card[1:]} is marked as face down, but read in rows it lies face up in "
                    f"{rules}. If the lines are columns, start them with t1:, t2: and so on."
                )
        pack = [card.lstrip("<") for card in pack]
    return {
        "tableau": [list(map(pack.__getitem__, column)) for column in places],
        "face_down": list(hidden),
        "cells": [card.lstrip("<") for card in cells],
        "stock": pack[sum(rules.column_depths) :],
    } | set_out(rules)


@lru_cache(100)
def _places_in_pack(depths: tuple[int, ...]) -> list[list[int]]:
    """For each column, where its cards are in dealing order."""
    order = [c for row in range(max(depths)) for c, depth in enumerate(depths) if row < depth]
    return [[n for n, c in enumerate(order) if c == column] for column in range(len(depths))]


def is_untouched(rules: Rules, aces: Sequence[str], kings: Sequence[str], waste: object) -> bool:
    """Whether the waste is empty and the foundations are as in a fresh deal, or left out."""
    fresh = starting_aces(rules), list(rules.set_out.get("king_foundations", ()))
    return not waste and (sorted(aces), sorted(kings)) in (([], []), fresh)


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
