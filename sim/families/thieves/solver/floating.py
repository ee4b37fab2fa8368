"""A relaxed game for columns that build in suit, with no redeal or refill to come.

A card is *afloat* once it has left the pile where it lay when the search began. A *host* is the top
card still in place in a column. Floating cards may be rearranged at will, at no cost: on
foundations, in runs on hosts, or in runs in emptied columns. The only rule is that some such
arrangement must exist. So a state is just which cards are afloat, and the endless reshuffling that
swamps a complete search is gone.

Argument. In a real line, every card that has moved lies in just such an arrangement, and a move
sets afloat the top card in place of a column or of the waste, or none. (A run that moves as one
sets its cards afloat one by one, each staying on its parent.) So a real win is a win here, and if
there is none here, the position is lost. A win here proves nothing.

Draws are put off as in `steps.add_turning_steps`.
"""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_CARDS, MAX_COLUMNS, SUITS
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, count, has, lowest, only, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import rank_of, suit_of
from sim.search.seen import Seen, keep_if_new, must_stop

RELAXED_LOSS, RELAXED_WIN, RELAXED_UNDECIDED = range(3)

# A suit's cards are counted in one word, four bits to a rank, so all ranks are compared at once.
_RANK_BITS = 4
_COUNT = 15
_ONE_EACH = 0x1111111111111111 >> _RANK_BITS
_BITS = 56  # how many of the talon's cards one word of `State.gone` covers
_TALON_WORDS = MAX_CARDS // _BITS + 1
#: Each state on the path sets a card afloat, and has a child for each column and talon card.
MAX_WAITING = MAX_CARDS * (MAX_COLUMNS + MAX_CARDS)


class Piles(Record):
    """Where the cards lay at the start."""

    columns: int = field(np.int64)
    decks: int = field(np.int64)
    draw: int = field(np.int64)
    talon_size: int = field(np.int64)
    tableau: Array = field(np.uint8, MAX_COLUMNS, MAX_CARDS)  # from the bottom up
    talon: Array = field(np.uint8, MAX_CARDS)  # the waste from the bottom up, then the stock


class State(Record):
    in_place: Array = field(np.uint8, MAX_COLUMNS)  # how many cards each column has kept
    gone: Array = field(np.int64, _TALON_WORDS)  # the places in the talon that are afloat
    drawn: int = field(np.int64)
    # Derived from those.
    left: int = field(np.int64)  # cards not afloat
    emptied: int = field(np.int64)
    afloat: Array = field(np.int64, SUITS)
    hosts: Array = field(np.int64, SUITS)
    spaces: Array = field(np.uint8, SUITS)  # how many each suit needs
    counted: int = field(np.int64)  # the set of suits whose `spaces` is up to date


class Pool(NamedTuple):
    piles: Piles
    waiting: Array  # a stack of states, with the start at the bottom
    spare: State
    seen: Seen


def one_card(card: int) -> int:
    """What a card adds to its suit's count."""
    return 1 << _RANK_BITS * (card & _COUNT)


_one_card = inline(one_card)


@kernel
def search_floating(pool: Pool) -> int:
    """RELAXED_WIN if every card can be set afloat, RELAXED_LOSS if not, else RELAXED_UNDECIDED."""
    piles, waiting, state, seen = pool
    pending = 1
    _float_harmless(piles, waiting[0])
    while pending:
        pending -= 1
        copy_into(state, waiting[pending])
        if state.left == 0:
            return RELAXED_WIN
        _can_arrange(state)  # always true; called so that the children inherit every suit's count
        # The latest draws are stacked first, and so tried last.
        last_draw = piles.talon_size if piles.draw > 1 else _next_harmless_draw(piles, state)
        turns = (last_draw - state.drawn + piles.draw - 1) // piles.draw
        for choice in range(-turns - 1, piles.columns):
            if must_stop(seen):
                return RELAXED_UNDECIDED
            child = waiting[pending]
            copy_into(child, state)
            if choice < 0:
                child.drawn = min(state.drawn - (choice + 1) * piles.draw, piles.talon_size)
                moved = _float_waste(piles, child)
            else:
                moved = _float_top(piles, child, choice)
            if moved and _can_arrange(child):
                _float_harmless(piles, child)
                pending += _is_new(child, seen)
            elif moved:
                seen.counts.positions += 1
    return RELAXED_LOSS


@inline
def _count(counts: int, card: int) -> int:
    return counts >> _RANK_BITS * rank_of(card) & _COUNT


@inline
def _waste_top(state: State) -> int:
    """The place in the talon of the waste's top card, or -1 if the waste is empty."""
    place = state.drawn - 1
    while place >= 0 and has(state.gone[place // _BITS], place % _BITS):
        place -= 1
    return place


@inline
def _set_afloat(state: State, card: int) -> None:
    state.afloat[suit_of(card)] += _one_card(card)
    state.counted &= ~only(suit_of(card))
    state.left -= 1


@routine
def _float_waste(piles: Piles, state: State) -> bool:
    place = _waste_top(state)
    if place >= 0:
        state.gone[place // _BITS] |= only(place % _BITS)
        _set_afloat(state, piles.talon[place])
    return place >= 0


@routine
def _float_top(piles: Piles, state: State, column: int) -> bool:
    row = signed(state.in_place[column]) - 1
    if row >= 0:
        card = piles.tableau[column, row]
        state.in_place[column] = row
        state.hosts[suit_of(card)] -= _one_card(card)
        _set_afloat(state, card)
        if row:
            host = piles.tableau[column, row - 1]
            state.hosts[suit_of(host)] += _one_card(host)
            state.counted &= ~only(suit_of(host))
        else:
            state.emptied += 1
    return row >= 0


@inline
def _always_fits(piles: Piles, state: State, card: int) -> bool:
    """Whether a card has a place now and for good, whatever else is set afloat.

    This holds if every lower card of its suit is afloat, because they can all go home. It also
    holds if every copy of its parent is afloat or a host. Each of those is paired with at most one
    other copy of the card, in a run or on a foundation, so one parent is left over.
    """
    afloat, lower = state.afloat[suit_of(card)], (_one_card(card) - 1) & ~_COUNT
    if afloat & lower == _ONE_EACH * piles.decks & lower:
        return True
    return _count(afloat + state.hosts[suit_of(card)], card + 1) == piles.decks


@routine
def _float_harmless(piles: Piles, state: State) -> None:
    """Set afloat each card that always fits, or can stay where it is: on its parent, or alone."""
    left = -1
    while left != state.left:
        left = state.left
        for column in range(piles.columns):
            row = signed(state.in_place[column]) - 1
            if row < 0:
                continue
            card = signed(piles.tableau[column, row])
            stays = row == 0 or piles.tableau[column, row - 1] == card + 1
            if stays or _always_fits(piles, state, card):
                _float_top(piles, state, column)
        place = _waste_top(state)
        if place >= 0 and _always_fits(piles, state, piles.talon[place]):
            _float_waste(piles, state)


@inline
def _next_harmless_draw(piles: Piles, state: State) -> int:
    """How far to draw: up to the first card that always fits, as there is no reason to go on."""
    for place in range(state.drawn, piles.talon_size):
        if _always_fits(piles, state, piles.talon[place]):
            return place + 1
    return piles.talon_size


@routine
def _can_arrange(state: State) -> bool:
    spaces = state.emptied
    for suit in range(SUITS):
        if not has(state.counted, suit):
            state.spaces[suit] = _fewest_spaces(state.afloat[suit], state.hosts[suit])
            state.counted |= only(suit)
        spaces -= state.spaces[suit]
    return spaces >= 0


@inline
def _fewest_spaces(afloat: int, hosts: int) -> int:
    """The fewest runs that a suit must keep in spaces, over every height of its foundations."""
    fewest = MAX_CARDS
    for first in range(_highest_foundation(afloat), -1, -1):
        after_one = afloat - _foundation(first)
        for second in range(min(first, _highest_foundation(after_one)), -1, -1):
            after_two = after_one - _foundation(second)
            for third in range(min(second, _highest_foundation(after_two)), -1, -1):
                fewest = min(fewest, _parentless(after_two - _foundation(third), hosts))
                if fewest == 0:
                    return 0
    return fewest


@inline
def _foundation(height: int) -> int:
    return _ONE_EACH & (_one_card(height + 1) - 1) & ~_COUNT


@inline
def _highest_foundation(afloat: int) -> int:
    missing = ~(afloat | afloat >> 1) & _ONE_EACH & ~_COUNT
    return lowest(missing) // _RANK_BITS - 1


@inline
def _parentless(cards: int, hosts: int) -> int:
    """The sum over the ranks of how far the cards outnumber those one higher, hosts included."""
    # Compute each rank's difference plus eight, so that no rank borrows from the next. Then keep
    # only the differences whose eight is still there, which are those that are not negative.
    raised = cards + 8 * _ONE_EACH - ((cards + hosts) >> _RANK_BITS)
    excess = raised & (raised >> 3 & _ONE_EACH) * 3
    return count(excess & _ONE_EACH) + 2 * count(excess & 2 * _ONE_EACH)


@inline
def _is_new(state: State, seen: Seen) -> bool:
    start = seen.counts.words
    seen.keys[start] = state.drawn
    for word in range(_TALON_WORDS):
        seen.keys[start + 1 + word] = state.gone[word]
    for column in range(MAX_COLUMNS):
        seen.key_bytes[8 * (start + 1 + _TALON_WORDS) + column] = state.in_place[column]
    return keep_if_new(seen, 1 + _TALON_WORDS + MAX_COLUMNS // 8)
