"""Where every card lies, as plain values. A position's dict and board convert through this form."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from sim.cards import ACE, MAX_CARDS, SUIT_LETTERS, SUIT_STRIDE
from sim.errors import InputError
from sim.family import Notes
from sim.moves import CARD_NAMES, read_cards
from sim.parsing.values import match_keys, quoted, read_number
from sim.rules import Rules

Cards = tuple[int, ...]
#: The names of cards that are being read. One that is face down starts with `<`.
Pile = list[str]
_MAX_REDEALS_USED = 10**9  # low enough that further play cannot overflow the board's counter
_CARDS_NAMED = 12


class Layout(NamedTuple):
    tableau: tuple[Cards, ...]  # each from the bottom up
    face_down: tuple[int, ...]
    foundations: Cards  # the top cards, in the order of their names
    waste: Cards  # from the bottom up
    stock: Cards  # next card first
    redeals_used: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "tableau": [card_names(column) for column in self.tableau],
            "face_down": list(self.face_down),
            "foundations": card_names(self.foundations),
            "waste": card_names(self.waste),
            "stock": card_names(self.stock),
            "redeals_used": self.redeals_used,
        }

    def cards(self) -> Iterable[int]:
        """Including those under the foundations' tops."""
        home = map(foundation_cards, self.foundations)
        return chain(*self.tableau, *home, self.waste, self.stock)

    def card_counts(self) -> Counter[int]:
        return Counter(self.cards())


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


def full_pack(rules: Rules) -> Counter[int]:
    return Counter({c: rules.decks for c in CARD_NAMES if c % SUIT_STRIDE <= rules.ranks})


def read_layout(rules: Rules, position: object) -> Layout:
    """Check a position's dict. What passes is safe for the engine."""
    if not isinstance(position, Mapping):
        raise InputError(f"A position is a dict with the keys {', '.join(Layout._fields)}.")
    given = match_keys(position, Layout._fields, "position key")
    columns = read_list(given.get("tableau", []), "tableau")
    if len(columns) != rules.columns:
        raise InputError(
            f"The tableau has {len(columns)} columns, but {rules} has {rules.columns}. "
            "List every column, empty ones too, or change the rules."
        )
    tableau = tuple([read_cards(read_list(column, "A column")) for column in columns])
    most_redeals = rules.redeals if isinstance(rules.redeals, int) else _MAX_REDEALS_USED
    layout = Layout(
        tableau,
        _read_face_down(given.get("face_down", [0] * rules.columns), tableau),
        by_name(_read_cards(given.get("foundations", []), "foundations")),
        _read_cards(given.get("waste", []), "waste"),
        _read_cards(given.get("stock", []), "stock"),
        read_number(given.get("redeals_used", 0), "redeals_used", 0, most_redeals),
    )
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
    raise InputError(f"The position must hold exactly the {rules.cards} cards of {rules}. {faults}")


def _listed(cards: Counter[int]) -> str:
    listed = card_names(sorted(cards.elements()))
    more = len(listed) - _CARDS_NAMED
    return " ".join(listed[:_CARDS_NAMED]) + (f" and {more} more" if more > 0 else "")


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
    pack = [card for card in cards if card.lstrip("<")[0] != "A"] if rules.aces_out else cards
    if len(pack) != rules.cards - len(starting_aces(rules)):
        raise InputError(
            f"There are {len(cards)} cards, but {rules} has {rules.cards}. A deal in dealing "
            "order lists every card, the stock's too."
        )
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
        "foundations": starting_aces(rules),
        "stock": pack[sum(rules.column_depths) :],
    }


@lru_cache(100)
def _places_in_pack(depths: tuple[int, ...]) -> list[list[int]]:
    """For each column, where its cards are in dealing order."""
    order = [c for row in range(max(depths)) for c, depth in enumerate(depths) if row < depth]
    return [[n for n, c in enumerate(order) if c == column] for column in range(len(depths))]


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
