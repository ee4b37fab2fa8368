"""Positions as people and other programs write them. Each reader gives a dict to check."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sim.errors import InputError
from sim.family import Notes
from sim.formats.layout import (
    POSITION_KEYS,
    deal_out,
    face_down_if_fresh,
    is_untouched,
    read_list,
    row_lengths,
    set_out,
)
from sim.formats.other_programs import from_solvitaire, is_solvitaire
from sim.formats.text import FORMS, card_rows_as_text, from_plain_text, read_pile
from sim.moves import card_name
from sim.parsing.text_files import without_marks
from sim.parsing.values import match_keys, quoted
from sim.rules import Rules


def is_json(text: str) -> bool:
    """Whether this starts as a JSON object does, or a list of lists or objects."""
    return re.match(r"\s*(\{|\[\s*[][{])", text) is not None


def read_any_format(rules: Rules, text: str, notes: Notes) -> Any:
    """Any form of text, told apart by its content. What it has to assume is added to `notes`."""
    text = without_marks(text)
    if re.match(r"\s*<(?:[?!]|[a-z][\w:-]{3,}[\s>/])", text, re.IGNORECASE):
        raise InputError(f"It is XML or HTML, which cannot be read. {FORMS}")
    if not is_json(text):
        return from_plain_text(rules, card_rows_as_text(text) or text, notes)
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
        return read_pack(rules, content["cards"])
    return read_json_position(rules, content, notes)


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


def read_pack(rules: Rules, cards: object) -> dict[str, Any]:
    """The deal of a pack in dealing order, given as text or as a list."""
    if not isinstance(cards, str | list):
        raise InputError(f"cards must be text or a list of cards, not {quoted(cards)}.")
    return deal_out(
        rules, read_pile(cards if isinstance(cards, str) else " ".join(map(str, cards)))
    )


def read_json_position(rules: Rules, content: Any, notes: Notes) -> Any:
    if is_solvitaire(content):
        return from_solvitaire(rules, content, notes)
    if not isinstance(content, Mapping):
        return content
    try:
        given = match_keys(content, POSITION_KEYS, "position key")
    except InputError as error:
        raise InputError(f"{error} {FORMS}") from None
    columns = [read_list(c, "A column") for c in read_list(given.get("tableau", []), "tableau")]
    home = read_list(given.get("foundations", []), "foundations")
    kings = read_list(given.get("king_foundations", []), "king_foundations")
    home, kings = (list(map(card_name, cards)) for cards in (home, kings))
    untouched = is_untouched(rules, home, kings, given.get("waste"))
    stock = read_list(given.get("stock", []), "stock")
    cells = [card for card in read_list(given.get("cells", []), "cells") if card]
    if (
        untouched
        and len(columns) != rules.columns
        and list(map(len, columns)) == row_lengths(rules)
    ):
        notes.append(
            f"The tableau is read as rows, because that is the only way in which it fits {rules}."
        )
        return read_pack(rules, [card for pile in (cells, *columns, stock) for card in pile])
    if "face_down" not in given and len(columns) == rules.columns:
        given["face_down"] = face_down_if_fresh(rules, columns, untouched, notes)
    held = sum(map(len, (*columns, stock, cells)))
    return (set_out(rules) if untouched and held < rules.cards else {}) | given
