"""Cards as other programs and people write them."""

import re

from sim._codes import CARD_NAMES, RANK_LETTERS, SUIT_LETTERS, read_card
from sim._errors import InputError
from sim._parsing import quoted

_NAMES = frozenset(CARD_NAMES.values())
_RANK, _SUIT = r"(?:1[0-3]|[1-9ATJQK])", r"(?:[CDHS♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?)"
_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK})(?P<suit>{_SUIT})", re.IGNORECASE)
_SUIT_FIRST = re.compile(rf"(?P<suit>{_SUIT})(?P<rank>{_RANK})", re.IGNORECASE)
_DIGITS = re.compile(r"(?:(?:0[1-9]|1[0-3])[1-4])+")


def card_name(word: object) -> str:
    """Our name for one card, which may also have its suit first, or a rank from 1 to 13."""
    text = str(word).strip()
    if text in _NAMES:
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
    if word in _NAMES:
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
