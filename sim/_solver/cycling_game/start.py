"""From a position to the start of the cycling game."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from sim._codes import ACE, SUIT_STRIDE, SUITS
from sim._formats import foundation_cards
from sim._position import Position
from sim._solver.cycling_game.search import (
    HEIGHT_CODES,
    MAX_DEPTH,
    MAX_WAITING,
    SUIT_SETS,
    Piles,
    Pool,
    State,
    bit_of,
)
from sim._solver.scope import is_proved_for
from sim._solver.seen import Seen

# For each build rule, pairs of a set of suits and the set of suits that they may go on. The bits
# are in the order CDHS from the lowest. Treating `other-suit` as `any` is safe, because it only
# allows more moves in a game that is already relaxed.
_BUILDING_CLASSES = {
    "suit": [(1 << suit, 1 << suit) for suit in range(SUITS)],
    "alternate": [(0b1001, 0b0110), (0b0110, 0b1001)],
    "other-suit": [(0b1111, 0b1111)],
    "any": [(0b1111, 0b1111)],
}


def new_pool(position: Position, seen: Seen) -> Pool:
    layout = position._layout
    home = cards_home(position)
    waiting = np.empty(MAX_WAITING, State.dtype)
    waiting[0] = State.new(
        talon=_as_set(layout.waste + layout.stock),
        waste=len(layout.waste),
        afloat=home & -SUIT_SETS,
        home=home,
        hosts=_as_set(cards[-1] for cards in layout.tableau if cards),
        emptied=layout.tableau.count(()),
    )
    waiting[0].in_place[: len(layout.tableau)] = list(map(len, layout.tableau))
    path = np.empty(MAX_DEPTH + 1, State.dtype)
    room = np.empty((HEIGHT_CODES, 3), np.int64), np.zeros(HEIGHT_CODES, np.int64)
    return Pool(_piles_of(position), waiting, State.new(), path, seen, *room)


def cards_home(position: Position) -> int:
    """The cards on the foundations, as a set in the form of `State.home`."""
    tops = position._layout.foundations
    return _as_set(card for top in tops for card in foundation_cards(top)) | SUIT_SETS - 1


def _piles_of(position: Position) -> Piles:
    rules, layout = position.rules, position._layout
    talon = layout.waste + layout.stock
    piles = Piles.new(
        draw=rules.draw,
        lowest_in_space={"king": rules.ranks, "none": rules.ranks + 1}.get(rules.spaces, ACE),
        late_plays=is_proved_for("late_plays", position),
        talon_size=len(talon),
    )
    for cards, parents in np.ndindex(SUIT_SETS, SUIT_SETS):
        piles.parentless[cards, parents] = sum(
            max((cards & ours).bit_count() - (parents & theirs).bit_count(), 0)
            for ours, theirs in _BUILDING_CLASSES[rules.build]
        )
    for place, card in enumerate(talon):
        piles.talon[place], piles.turned_before[bit_of(card)] = bit_of(card), _as_set(talon[:place])
    for column, pile in enumerate(layout.tableau):
        for row, card in enumerate(pile):
            piles.tableau[column, row], piles.column_of[bit_of(card)] = bit_of(card), column
        for under, card in pairwise(pile[layout.face_down[column] :]):
            fits = not piles.parentless[1 << card // SUIT_STRIDE, 1 << under // SUIT_STRIDE]
            piles.on_parent |= (fits and under % SUIT_STRIDE == card % SUIT_STRIDE + 1) << bit_of(
                card
            )
    return piles


def _as_set(cards: Iterable[int]) -> int:
    return sum(1 << bit_of(card) for card in cards)
