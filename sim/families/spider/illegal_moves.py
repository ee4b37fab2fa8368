"""Words for why a move is illegal. The engine has already decided that it is."""

from itertools import pairwise

from sim.cards import DRAW, REDEAL, SUIT_STRIDE
from sim.formats.layout import Layout, card_names
from sim.moves import PILE_CODES, Move
from sim.rules import Rules


def why_illegal(rules: Rules, layout: Layout, move: Move) -> str:
    if move._code == DRAW:
        return (
            "no row can be dealt while a column is empty" if layout.stock else "the stock is empty"
        )
    if move._code == REDEAL:
        return "Spider has no redeal" if layout.stock else "the stock is empty"
    if stuck := _why_stuck(rules, layout, str(move.card), move.source):
        return stuck
    if move.target == "f":
        return "only a whole run from king to ace in one suit goes home"
    [top] = card_names(layout.tableau[PILE_CODES[move.target]][-1:])
    return f"{move.card} does not go on {top}; columns build down in any suit"


def why_no_move(rules: Rules, layout: Layout, card: str, source: str) -> str:
    stuck = _why_stuck(rules, layout, card, source)
    return stuck or "no column is empty, or shows a card that is one rank higher"


def _why_stuck(rules: Rules, layout: Layout, card: str, source: str) -> str | None:
    if source == "f":
        return "a run that has gone home stays there"
    column = PILE_CODES[source]
    cards = layout.tableau[column][layout.face_down[column] :]
    if card not in card_names(cards):
        return f"{card} is not face up in {source}"
    run = cards[len(cards) - 1 - card_names(cards)[::-1].index(card) :]
    steps = (under - upper for under, upper in pairwise(run))
    if all(step == 1 or (rules.mixed_runs and step % SUIT_STRIDE == 1) for step in steps):
        return None
    return f"the cards on {card} are not a run{' in its suit' * (not rules.mixed_runs)}"
