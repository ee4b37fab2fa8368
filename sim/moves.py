"""Cards and moves as text."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from sim.cards import (
    ACE,
    DRAW,
    HOME,
    KINGS,
    PILE_NAMES,
    RANK_LETTERS,
    REDEAL,
    STOCK,
    SUIT_LETTERS,
    SUIT_STRIDE,
    SUIT_SYMBOLS,
    WASTE,
    pack_move,
    unpack_move,
)
from sim.errors import InputError, UnreadableMoveError
from sim.parsing.values import quoted

CARD_NAMES = {
    suit * SUIT_STRIDE + rank: rank_letter + suit_letter
    for suit, suit_letter in enumerate(SUIT_LETTERS)
    for rank, rank_letter in enumerate(RANK_LETTERS, ACE)
}
_CARDS = {name: card for card, name in CARD_NAMES.items()}
_SYMBOLS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUIT_LETTERS * 2, "\ufe0e\ufe0f")
_TURNS = {"draw": DRAW, "redeal": REDEAL}
PILE_CODES = {name: code for code, name in PILE_NAMES.items()}
_PILE = f"({'|'.join(name for name, code in PILE_CODES.items() if code != STOCK)})"
_CARD_MOVE = re.compile(rf"(.+?)\s*:\s*{_PILE}\s*-\s*{_PILE}")


#: Each with the words for what the player is doing.
MOVE_KINDS = {
    "draw": "Drawing",
    "redeal": "Redealing",
    "home": "Sending a card home",
    "take-back": "Taking a card back",
    "build": "Building",
    "space": "Filling a space",
    "cell": "Filling a cell",
    "transfer": "Moving between foundations",
}
#: What a better line does, each with the words for it. A line counts as the first that it does.
AIMS = {
    "draw": "drawing or redealing",
    "turn-up": "turning a card up",
    "space": "emptying a column",
    "waste": "playing from the waste",
    "home": "sending a card home",
    "rearrange": "rearranging the columns",
}


def move_kind(source: int, target: int, target_was_empty: bool) -> str:
    if target in (WASTE, STOCK):
        return "draw" if target == WASTE else "redeal"
    if source in (HOME, KINGS):
        return "transfer" if target in (HOME, KINGS) else "take-back"
    if target >= HOME:
        return "home" if target in (HOME, KINGS) else "cell"
    return "space" if target_was_empty else "build"


def read_card(text: object) -> int:
    """The code of a card such as `TS`, `10s` or `10♠`."""
    written = str(text)
    card = _CARDS.get(written) or _CARDS.get(
        written.strip().translate(_SYMBOLS).upper().replace("10", "T")
    )
    if card is None:
        hidden = " Name the hidden cards too. For a hint, any order will do." * ("?" in str(text))
        raise InputError(
            f"{quoted(text)} is not a card. Write a rank (A23456789TJQK), then a suit (CDHS)."
            + hidden
        )
    return card


def read_cards(texts: Sequence[Any]) -> tuple[int, ...]:
    try:  # the usual spelling is many times quicker to read
        return tuple(map(_CARDS.__getitem__, texts))
    except (KeyError, TypeError):
        return tuple(map(read_card, texts))


def card_symbol(card: str) -> str:
    """A card's name as people see it: `10♠` for `TS`."""
    return card[0].replace("T", "10") + SUIT_SYMBOLS[SUIT_LETTERS.index(card[1])]


def _read_move(text: object) -> int:
    written = str(text).strip().lower()
    if written in _TURNS:
        return _TURNS[written]
    match = _CARD_MOVE.fullmatch(written) if len(written) <= 100 else None
    if not match:
        raise UnreadableMoveError(
            f"{quoted(text)} is not a move. Write draw, redeal, or CARD:FROM-TO over the piles "
            "t1 to t16, w, f, k and c1 to c4, like 6D:t1-t4."
        )
    try:
        card = read_card(match[1])
    except InputError as error:
        raise UnreadableMoveError(str(error)) from None
    return pack_move(card, PILE_CODES[match[2]], PILE_CODES[match[3]])


class Move(str):
    """A move. It is its own notation, so it prints, compares and serialises as text.

    >>> move = Move("6d:T1-t4")
    >>> move, move.card, move.source, move.target
    (Move('6D:t1-t4'), '6D', 't1', 't4')
    """

    _code: int

    def __new__(cls, text: str) -> "Move":
        return text if isinstance(text, Move) else move_from_code(_read_move(text))

    @property
    def card(self) -> str | None:
        """The card that lands on the target, or None for `draw` and `redeal`."""
        return CARD_NAMES.get(unpack_move(self._code)[0])

    @property
    def source(self) -> str:
        """The pile left: `t1` to `t16`, `w`, `f`, `k`, `c1` to `c4`, or `s` for the stock."""
        return PILE_NAMES[unpack_move(self._code)[1]]

    @property
    def target(self) -> str:
        """The pile reached, named like `source`."""
        return PILE_NAMES[unpack_move(self._code)[2]]

    def __repr__(self) -> str:
        return f"Move('{self}')"


@cache
def move_from_code(code: int) -> Move:
    card, source, target = unpack_move(code)
    if card:
        text = f"{CARD_NAMES[card]}:{PILE_NAMES[source]}-{PILE_NAMES[target]}"
    else:
        text = "draw" if code == DRAW else "redeal"
    move = str.__new__(Move, text)
    move._code = code
    return move


OUR_NAMES = frozenset(CARD_NAMES.values())
_RANK, _SUIT = r"(?:1[0-3]|[1-9ATJQK])", r"(?:[CDHS♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?)"
_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK})(?P<suit>{_SUIT})", re.IGNORECASE)
_SUIT_FIRST = re.compile(rf"(?P<suit>{_SUIT})(?P<rank>{_RANK})", re.IGNORECASE)
_DIGITS = re.compile(r"(?:(?:0[1-9]|1[0-3])[1-4])+")


def card_name(word: object) -> str:
    """Our name for one card, which may also have its suit first, or a rank from 1 to 13."""
    text = str(word).strip()
    if text in OUR_NAMES:
        return text
    match = _RANK_FIRST.fullmatch(text) or _SUIT_FIRST.fullmatch(text)
    if not match:
        return CARD_NAMES[read_card(word)]
    rank = match["rank"]
    letter = RANK_LETTERS[int(rank) - 1] if rank.isdigit() else rank
    return CARD_NAMES[read_card(letter + match["suit"])]


def cards_in(word: str) -> list[str]:
    """The cards in a word: one, several with no space between, or a pack in digits.

    In digits, each card is two for its rank and one for its suit, from 1 to 4 in the order CDHS.

    >>> cards_in("s10"), cards_in("AC10dKS"), cards_in("011134")
    (['TS'], ['AC', 'TD', 'KS'], ['AC', 'KS'])
    """
    if word in OUR_NAMES:
        return [word]
    if len(word) > 3 and word.isdecimal():
        if not _DIGITS.fullmatch(word):
            raise InputError(
                f"{quoted(word)} is not a pack in digits. Each card needs three: a rank from 01 to "
                "13, then a suit from 1 to 4. A spreadsheet may have dropped or rounded some."
            )
        threes = (word[start : start + 3] for start in range(0, len(word), 3))
        return [RANK_LETTERS[int(c[:2]) - 1] + SUIT_LETTERS[int(c[2]) - 1] for c in threes]
    joined = [match[0] for match in _RANK_FIRST.finditer(word)]
    return list(map(card_name, joined if "".join(joined) == word else [word]))
