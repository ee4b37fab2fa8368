"""Positions in the forms that people bring. Each reader gives a dict for `read_layout` to check."""

import json
import re
from typing import Any

from sim._errors import InputError
from sim._formats.solvitaire import from_solvitaire, is_solvitaire
from sim._formats.text import from_plain_text
from sim._rules import Rules


def read_any_format(rules: Rules, text: str) -> Any:
    """Our JSON, Solvitaire's JSON or plain text, told apart by their content."""
    text = text.lstrip("\ufeff")
    if not re.match(r"\s*(\{|\[\s*[\[{])", text):
        return from_plain_text(rules, text)
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"It is not valid JSON: {error}. Check the quotes, commas and brackets there."
        ) from None
    if isinstance(content, dict) and "position" in content:  # as `replay` and `solve` print it
        content = content["position"]
    return from_solvitaire(rules, content) if is_solvitaire(content) else content


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, value in pairs:
        if key in content:
            raise InputError(f"The key {key[:40]!r} is given twice. Keep one.")
        content[key] = value
    return content
