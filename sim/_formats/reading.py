"""Positions in the forms that people bring. Each reader gives a dict for `read_layout` to check."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sim._errors import InputError
from sim._formats.card_rows import card_rows_as_text
from sim._formats.dealing import (
    Notes,
    deal_out,
    face_down_if_fresh,
    is_untouched,
    row_lengths,
    starting_aces,
)
from sim._formats.layout import Layout, read_list
from sim._formats.solvitaire import from_solvitaire, is_solvitaire
from sim._formats.spellings import card_name
from sim._formats.text import from_plain_text, read_pile
from sim._parsing import match_keys, quoted
from sim._rules import OPTIONS, Rules


def read_any_format(rules: Rules, text: str, notes: Notes) -> Any:
    """Any form of text, told apart by its content. What it has to assume is added to `notes`."""
    text = text.lstrip("\ufeff")
    if not re.match(r"\s*(\{|\[\s*[\[{])", text):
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
        return read_rules(content["rules"])
    return None


def read_rules(value: object) -> Rules:
    """A rule set in a file, which gives either its label or a table of its options."""
    if isinstance(value, dict):
        return Rules(**match_keys(value, OPTIONS, "option"))
    return Rules.parse(str(value))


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
    given = match_keys(content, Layout._fields, "position key")
    columns = [read_list(c, "A column") for c in read_list(given.get("tableau", []), "tableau")]
    home = read_list(given.get("foundations", []), "foundations")
    untouched = is_untouched(rules, list(map(card_name, home)), given.get("waste"))
    if (
        untouched
        and len(columns) != rules.columns
        and list(map(len, columns)) == row_lengths(rules)
    ):
        notes.append(
            f"The tableau is read as rows, because that is the only way in which it fits {rules}."
        )
        stock = read_list(given.get("stock", []), "stock")
        return read_pack(rules, [card for pile in (*columns, stock) for card in pile])
    if "face_down" not in given and len(columns) == rules.columns:
        given["face_down"] = face_down_if_fresh(rules, columns, untouched, notes)
    held = sum(map(len, columns)) + len(read_list(given.get("stock", []), "stock"))
    return {"foundations": starting_aces(rules) * (untouched and held < rules.cards)} | given


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`, which would otherwise let the last of two equal keys win."""
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise InputError(f"The key {key[:40]!r} is given twice. Keep one.")
        content[key] = value
    return content
