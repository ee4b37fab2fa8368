"""Positions and cards as people and other programs write them, before a family reads the piles."""

import json
import re
from contextlib import suppress
from typing import Any

from sim.cards import RANK_LETTERS, SUIT_LETTERS
from sim.errors import InputError
from sim.family import Notes
from sim.moves import CARD_NAMES, read_card
from sim.parsing.text_files import without_marks
from sim.parsing.values import quoted
from sim.rules import Rules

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


FORMS = (
    "The forms that can be read are our JSON, the JSON of Solvitaire and lonelybot, the boards "
    "that fc-solve and PySolFC print, a list of cards in dealing order, and one pile a line, "
    "starting with t1:, t2:, ..., foundations:, waste: or stock:."
)
CARD_COLUMNS = ("pile", "place", "card", "face_down")


def is_json(text: str) -> bool:
    """Whether this starts as a JSON object does, or a list of lists or objects."""
    return re.match(r"\s*(\{|\[\s*[][{])", text) is not None


def read_any_format(rules: Rules, text: str, notes: Notes) -> Any:
    """Any form of text, told apart by its content. What it has to assume is added to `notes`."""
    formats, text = rules.family.formats, without_marks(text)
    if re.match(r"\s*<(?:[?!]|[a-z][\w:-]{3,}[\s>/])", text, re.IGNORECASE):
        raise InputError(f"It is XML or HTML, which cannot be read. {FORMS}")
    if not is_json(text):
        return formats.read_text(rules, text, notes)
    try:
        content = json.loads(text, object_pairs_hook=without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"It is not valid JSON: {error}. Check the quotes, commas and brackets there."
        ) from None
    if (named := _named_rules(content)) and named != rules:
        notes.append(f"It names the rules {named}, but it is read as a position of {rules}.")
    if isinstance(content, dict) and "position_at_ply" in content:  # as `replay --ply` prints it
        notes.append(f"It is read as the position after move {quoted(content.get('ply'))}.")
        content = content["position_at_ply"]
    elif isinstance(content, dict) and "position" in content:  # as `replay` and `solve` print it
        content = content["position"]
    elif isinstance(content, dict) and "cards" in content:
        return formats.read_pack(rules, content["cards"])
    return formats.read_json(rules, content, notes)


def rules_named_in(text: str) -> Rules | None:
    """The rule set under the key `rules`, if the text is JSON and has one that we can read."""
    with suppress(ValueError, RecursionError):
        return _named_rules(json.loads(text))
    return None


def _named_rules(content: Any) -> Rules | None:
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        return Rules.parse(content["rules"])
    return None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`, which would otherwise let the last of two equal keys win."""
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise InputError(f"The key {key[:40]!r} is given twice. Keep one.")
        content[key] = value
    return content
