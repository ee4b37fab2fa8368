"""Words for why a move is illegal. The engine has already decided that it is."""

from itertools import pairwise

from sim.cards import DRAW, FIRST_CELL, MAX_RANKS, RANK_LETTERS, REDEAL, unpack_move
from sim.formats.layout import Layout, card_names
from sim.moves import PILE_CODES, Move
from sim.rules import Rules

_BUILD_WORDS = {
    "suit": "in the same suit",
    "alternate": "in alternate colours",
    "other-suit": "in any other suit",
    "any": "in any suit",
}


def why_illegal(rules: Rules, layout: Layout, move: Move) -> str:
    if move._code == DRAW:
        may_redeal = rules.redeals and layout.waste
        return "the stock is empty" + ", and a redeal is written redeal" * bool(may_redeal)
    if move._code == REDEAL:
        if layout.stock:
            return "the stock is not empty yet"
        return "no redeal is left" if layout.waste else "the waste is empty"
    _, source, target = unpack_move(move._code)
    return _why_stuck(rules, layout, move, source) or _why_refused(rules, layout, move, target)


def why_no_move(rules: Rules, layout: Layout, card: str, source: str) -> str:
    """For a card in this pile that has no legal move at all."""
    home = Move(f"{card}:{source}-f")
    if rules.groups and source.startswith("t"):
        cards = card_names(layout.tableau[PILE_CODES[source]])
        if cards[-1:] != [card]:
            return "it is covered, and it does not start a run that could move to another column"
    stuck = _why_stuck(rules, layout, home, PILE_CODES[source])
    places = "no column takes it" + ", and no foundation is ready for it" * (source != "f")
    return stuck or f"{places} (columns build down {_BUILD_WORDS[rules.build]})"


def _why_stuck(rules: Rules, layout: Layout, move: Move, source: int) -> str | None:
    if move.source == "f":
        if not rules.take_back:
            return "these rules let no card come back from a foundation"
        on_top = move.card in card_names(layout.foundations)
        return None if on_top else f"{move.card} is not on top of a foundation"
    if move.source.startswith("c"):
        is_there = move.card in card_names(filter(None, [layout.cells[source - FIRST_CELL]]))
        return None if is_there else f"{move.card} is not in {move.source}"
    if move.source == "w":
        on_top = move.card in card_names(layout.waste[-1:])
        return None if on_top else f"{move.card} is not on top of the waste"
    face_up = card_names(layout.tableau[source][layout.face_down[source] :])
    if move.card not in face_up:
        return f"{move.card} is not face up in {move.source}"
    if move.card == face_up[-1]:
        return None
    if rules.groups and move.target.startswith("t"):
        run = layout.tableau[source][-1 - face_up[::-1].index(move.card) :]
        if all(_is_built_on(rules, *pair) for pair in pairwise(card_names(run))):
            return None
        return f"the cards on {move.card} are not built down {_BUILD_WORDS[rules.build]}"
    return f"{move.card} is covered, and only one card may move at a time"


def _is_built_on(rules: Rules, under: str, card: str) -> bool:
    suits = {
        "suit": under[1] == card[1],
        "alternate": (under[1] in "DH") != (card[1] in "DH"),
        "other-suit": under[1] != card[1],
        "any": True,
    }
    return card[0] + under[0] in RANK_LETTERS and suits[rules.build]


def _why_refused(rules: Rules, layout: Layout, move: Move, target: int) -> str:
    if move.target == "w":
        return "cards reach the waste only from the stock"
    if move.target == "f":
        return f"no foundation is ready for {move.card}"
    if move.target.startswith("c"):
        return f"{move.target} has a card in it already"
    if layout.tableau[target]:
        [top] = card_names(layout.tableau[target][-1:])
        return f"{move.card} does not go on {top}; columns build down {_BUILD_WORDS[rules.build]}"
    highest = "a king" if rules.ranks == MAX_RANKS else "the top rank"
    takes = f"only {highest}" if rules.spaces == "king" else "no card"
    return f"an empty column takes {takes}"
