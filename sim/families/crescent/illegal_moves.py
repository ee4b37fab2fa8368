"""Words for why a move is illegal. The engine has already decided that it is."""

from sim.cards import DRAW, REDEAL
from sim.formats.layout import Layout, card_names
from sim.moves import PILE_CODES, Move
from sim.rules import Rules

_BUILDING = "columns build up or down in suit"


def why_illegal(rules: Rules, layout: Layout, move: Move) -> str:
    if move._code in (DRAW, REDEAL):
        return "Crescent has no stock to draw from" if move._code == DRAW else "no redeal is left"
    if stuck := _why_stuck(layout, str(move.card), move.source):
        return stuck
    if move.target in "fk":
        way = "up from the ace" if move.target == "f" else "down from the king"
        return f"the foundation that is built {way} is not ready for {move.card}"
    if move.source in "fk" and not rules.take_back:
        return "these rules let no card come back from a foundation"
    for top in card_names(layout.tableau[PILE_CODES[move.target]][-1:]):
        return f"{move.card} does not go on {top}; {_BUILDING}"
    return "an empty column takes no card"


def why_no_move(rules: Rules, layout: Layout, card: str, source: str) -> str:
    if source in "fk" and not rules.take_back:
        return "these rules let no card come back from a foundation"
    stuck = _why_stuck(layout, card, source)
    return stuck or f"no column takes it, and no foundation is ready for it ({_BUILDING})"


def _why_stuck(layout: Layout, card: str, source: str) -> str | None:
    homes = {"f": layout.foundations, "k": layout.king_foundations}
    tops = homes[source] if source in homes else layout.tableau[PILE_CODES[source]][-1:]
    return None if card in card_names(tops) else f"{card} is not on top of {source}"
