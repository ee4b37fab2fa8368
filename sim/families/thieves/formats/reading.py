"""Positions in the forms that people bring. Each reader gives a dict for `read_layout` to check."""

from collections.abc import Mapping
from typing import Any

from sim.errors import InputError
from sim.families.thieves.formats.illegal_moves import why_illegal, why_no_move
from sim.families.thieves.formats.layout import (
    Layout,
    deal_out,
    face_down_if_fresh,
    full_pack,
    is_untouched,
    read_layout,
    read_list,
    row_lengths,
    starting_aces,
)
from sim.families.thieves.formats.other_programs import (
    from_solvitaire,
    is_solvitaire,
    lost_in_solvitaire,
    pysol_deal,
    to_solvitaire,
)
from sim.families.thieves.formats.text import (
    card_rows_as_text,
    from_plain_text,
    read_pile,
    to_card_rows,
    to_plain_text,
)
from sim.family import Formats, Notes
from sim.formats.reading import FORMS, card_name
from sim.parsing.values import match_keys, quoted
from sim.rules import Rules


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
        given = match_keys(content, Layout._fields, "position key")
    except InputError as error:
        raise InputError(f"{error} {FORMS}") from None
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


FORMATS = Formats(
    read_layout=read_layout,
    read_text=lambda rules, text, notes: from_plain_text(
        rules, card_rows_as_text(text) or text, notes
    ),
    read_json=read_json_position,
    read_pack=read_pack,
    pysol_deal=pysol_deal,
    full_pack=full_pack,
    to_text=to_plain_text,
    to_card_rows=to_card_rows,
    to_solvitaire=to_solvitaire,
    lost_in_solvitaire=lost_in_solvitaire,
    why_illegal=why_illegal,
    why_no_move=why_no_move,
)
