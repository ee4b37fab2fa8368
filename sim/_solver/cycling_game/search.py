"""The cycling game: a relaxed game for one pack whose stock may be turned over again.

The *talon* is the stock and the waste together. A card that has left its place in the talon or in a
column is *afloat*. A *host* is the top card still in place in a column. The game does not say which
parent a floating card lies on, only that there are enough parents and spaces for those that are not
home. Runs move as one, cards may come back from the foundations, and redeals never run out.

Argument. After each move of a real line, the floating cards do have such places, and a card that
the move uncovers has nothing on it. A card that already lies on a face-up parent counts as afloat
from the time that it is uncovered. So a real win is a win here, and if there is none here, the
position is lost. A win here counts only once `real_moves` has played it in the real game.

A floating card's moves to and from its foundation can be undone. So the search stores a state only
with every card home that can go there, and tries the other heights of the foundations when it
expands that state.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import ACE, MAX_COLUMNS, MAX_RANKS, SUIT_STRIDE, SUITS
from sim._compile import (
    Array,
    Record,
    copy_into,
    count,
    field,
    has,
    inline,
    kernel,
    lowest,
    only,
    routine,
    signed,
    without_lowest,
)
from sim._solver.floating import RELAXED_LOSS, RELAXED_UNDECIDED, RELAXED_WIN
from sim._solver.seen import Seen, keep_if_new, must_stop

# Here a card is a bit in a set, with four bits to a rank. An ace is rank 1, and rank 0 is "home".
_CARDS = SUITS * MAX_RANKS
_ONE_RANK = (1 << SUITS) - 1
_ONE_SUIT = 0x111111111111111
_NO_ROOM = _CARDS  # more spaces than there can be
SUIT_SETS = 1 << SUITS
HEIGHT_CODES = 1 << 4 * SUITS
MAX_WAITING = 100_000
MAX_DEPTH = _CARDS


class Piles(Record):
    """Where the cards lay at the start, and the rules of building."""

    draw: int = field(np.int64)
    lowest_in_space: int = field(np.int64)  # the lowest rank that an empty column takes
    late_plays: bool = field(np.bool_)  # whether `_worth_playing` applies
    #: Indexed by a set of suits at one rank and a set at the next rank up: how many cards of the
    #: first set find no parent in the second.
    parentless: Array = field(np.uint8, SUIT_SETS, SUIT_SETS)
    tableau: Array = field(np.uint8, MAX_COLUMNS, _CARDS)  # from the bottom up
    on_parent: int = field(np.int64)  # the cards there that lie on a face-up parent
    column_of: Array = field(np.uint8, SUITS + _CARDS)
    talon: Array = field(np.uint8, _CARDS)  # the waste from the bottom up, then the stock
    talon_size: int = field(np.int64)
    turned_before: Array = field(np.int64, SUITS + _CARDS)  # by card, the talon cards before it


class State(Record):
    talon: int = field(np.int64)
    waste: int = field(np.int64)  # how many of those cards are in the waste
    afloat: int = field(np.int64)
    home: int = field(np.int64)  # which includes rank 0
    # Derived from those.
    hosts: int = field(np.int64)  # the top cards still in place in the columns
    emptied: int = field(np.int64)
    in_place: Array = field(np.uint8, MAX_COLUMNS)  # how many cards each column has kept
    # The step that led here.
    depth: int = field(np.int64)
    card: int = field(np.int64)
    home_before: int = field(np.int64)
    to_home: bool = field(np.bool_)


class Pool(NamedTuple):
    piles: Piles
    waiting: Array  # a stack of states, with the start at the bottom
    spare: State
    path: Array  # the states from the start to the one being expanded, which is `spare`
    seen: Seen
    #: For the state being expanded, a row for each set of cards that can be home. The row also has
    #: the cards that could go to a column, and to a foundation, from the set that it was reached
    #: from.
    heights: Array
    reached: Array  # by the code of such a set, the last expansion that had it


def bit_of(card: int) -> int:
    suit, rank = divmod(card, SUIT_STRIDE)
    return SUITS * rank + suit


@kernel
def search_cycling(pool: Pool) -> int:
    """RELAXED_LOSS, RELAXED_WIN or RELAXED_UNDECIDED."""
    piles, waiting, state, path, seen, heights, _ = pool
    pending, expansion = 1, 0
    _send_home(piles, waiting[0])
    while pending:
        pending, expansion = pending - 1, expansion + 1
        copy_into(state, waiting[pending])
        copy_into(path[state.depth], state)
        if state.hosts == 0 and (state.talon == 0 or piles.draw == 1):
            return RELAXED_WIN
        playable = _playable(piles, state)
        done, listed = 0, _reach(pool, expansion, 0, state.home, 0, 0)
        while done < listed:
            if must_stop(seen) or pending + 2 * _CARDS > len(waiting):
                return RELAXED_UNDECIDED
            state.home, tried_column, tried_home = heights[done]
            done += 1
            seen.counts.positions += 1
            to_column, to_home = _first_moves(piles, state, playable)
            # Skip the moves that were already tried from a set one foundation move away, since
            # either result can be reached from the other.
            for cards in (state.talon, state.hosts):  # the hosts are stacked last, so tried first
                pending = _stack(pool, pending, cards & to_home & ~tried_home, True)
                pending = _stack(pool, pending, cards & to_column & ~to_home & ~tried_column, False)
            cards = _movable_afloat(piles, state)
            while cards:
                home = state.home ^ only(lowest(cards))
                listed = _reach(pool, expansion, listed, home, to_column, to_home)
                cards = without_lowest(cards)
    return RELAXED_UNDECIDED if must_stop(seen) else RELAXED_LOSS


@inline
def _reach(pool: Pool, expansion: int, listed: int, home: int, to_column: int, to_home: int) -> int:
    code = 0
    for suit in range(SUITS):
        code = code << 4 | count(home & _ONE_SUIT << suit)
    if pool.reached[code] == expansion:
        return listed
    pool.reached[code] = expansion
    row = pool.heights[listed]
    row[0], row[1], row[2] = home, to_column, to_home
    return listed + 1


@inline
def _suits(cards: int, rank: int) -> int:
    return cards >> SUITS * rank & _ONE_RANK


@inline
def _next_home(state: State) -> int:
    return state.home << SUITS & ~state.home


@inline
def _settled(state: State) -> int:
    """The cards that are never needed as parents: up to the lowest rank that is not all home.

    That includes the twos, since aces always go straight home.
    """
    rank = max(lowest(~state.home) // SUITS, ACE + 1)
    return only(SUITS * (rank + 1)) - 1


@inline
def _spaces_for(piles: Piles, cards: int, parents: int, rank: int) -> int:
    spaces = signed(piles.parentless[_suits(cards, rank), _suits(parents, rank + 1)])
    return spaces if rank >= piles.lowest_in_space else spaces * _NO_ROOM


@routine
def _fitting(piles: Piles, state: State, candidates: int, to_home: bool) -> int:
    """The candidates after whose move, home or to a column, every floating card has a place."""
    cards = state.afloat & ~state.home
    parents, spare, fitting = cards | state.hosts, state.emptied, 0
    for rank in range(piles.lowest_in_space, MAX_RANKS + 1):
        spare -= _spaces_for(piles, cards, parents, rank)
    while candidates:
        rank, card = lowest(candidates) // SUITS, only(lowest(candidates))
        after = (cards & ~card, parents & ~card) if to_home else (cards | card, parents | card)
        more = 0
        for changed in (rank - 1, rank):
            more += _spaces_for(piles, after[0], after[1], changed)
            more -= _spaces_for(piles, cards, parents, changed)
        fitting |= card * (more <= spare)
        candidates = without_lowest(candidates)
    return fitting


@inline
def _can_come_back(state: State) -> int:
    return state.home & ~(state.home >> SUITS) & ~_settled(state)


@inline
def _movable_afloat(piles: Piles, state: State) -> int:
    going = _fitting(piles, state, _next_home(state) & state.afloat, True)
    return going | _fitting(piles, state, _can_come_back(state), False)


@routine
def _playable(piles: Piles, state: State) -> int:
    """The talon's cards that can top the waste, in this pass or the next."""
    playable, turned = 0, 0
    for card in piles.talon[: piles.talon_size]:
        if has(state.talon, card):
            turned += 1
            this_pass = turned >= state.waste and (turned - state.waste) % piles.draw == 0
            if this_pass or turned % piles.draw == 0 or turned == count(state.talon):
                playable |= only(card)
    return playable


@routine
def _first_moves(piles: Piles, state: State, playable: int) -> tuple[int, int]:
    """The cards that can be set afloat in a column, and on a foundation."""
    for_columns, for_home = (
        _worth_playing(piles, state) if piles.late_plays else (playable, playable)
    )
    to_column, to_home = state.hosts | for_columns, (state.hosts | for_home) & _next_home(state)
    return _fitting(piles, state, to_column, False), _fitting(piles, state, to_home, True)


@routine
def _worth_playing(piles: Piles, state: State) -> tuple[int, int]:
    """The talon's cards that some other card could use at once: as a parent, and on a foundation.

    Argument. When cards are turned singly, any of them can be played at any time. So a line may put
    off playing a card until just before the first move that needs it. Where spaces take only kings,
    that move either puts a child on the card, takes another parent home from under a child, or
    sends the next card of its suit home.
    """
    cards = state.afloat & ~state.home
    parents, for_columns, for_home = cards | state.hosts, 0, 0
    arriving, departing = state.hosts | _can_come_back(state), parents & _next_home(state)
    candidates = state.talon
    while candidates:
        rank, suit = divmod(lowest(candidates), SUITS)
        children, others = _suits(cards, rank - 1), _suits(parents, rank)
        for other in range(SUITS):
            arrival = _suits(arriving | for_columns, rank - 1) & only(other)
            departure = _suits(departing, rank) & only(other)
            for after in ((children | arrival, others), (children, others & ~departure)):
                short = piles.parentless[after[0], after[1]]
                if short > piles.parentless[after[0], after[1] | only(suit)]:
                    for_columns |= only(lowest(candidates))
        follower = lowest(candidates)
        while has(state.talon, follower):
            follower += SUITS
        for_home |= only(lowest(candidates)) * has(parents, follower)
        candidates = without_lowest(candidates)
    return for_columns, for_home


@routine
def _stack(pool: Pool, pending: int, cards: int, to_home: bool) -> int:
    """Set each card afloat in turn, and push the resulting states that are new."""
    seen = pool.seen
    while cards and not must_stop(seen):
        child = pool.waiting[pending]
        copy_into(child, pool.spare)
        child.depth, child.card = child.depth + 1, lowest(cards)
        child.home_before, child.to_home = child.home, to_home
        _set_afloat(pool.piles, child, child.card, to_home)
        _send_home(pool.piles, child)
        # The cards afloat say how many each column has kept, and which are left in the talon.
        seen.keys[seen.counts.words] = child.afloat >> SUITS | child.waste << _CARDS
        seen.keys[seen.counts.words + 1] = child.home
        pending += keep_if_new(seen, 2)
        cards = without_lowest(cards)
    return pending


@routine
def _set_afloat(piles: Piles, state: State, card: int, to_home: bool) -> None:
    state.afloat |= only(card)
    state.home |= only(card) * to_home
    if has(state.talon, card):
        state.talon &= ~only(card)
        state.waste = count(state.talon & piles.turned_before[card])
        if state.waste % piles.draw == 0 or state.waste == count(state.talon):
            state.waste = 0  # the same cards can be turned up from the start of a pass
        return
    column = piles.column_of[card]
    state.hosts &= ~only(card)
    state.in_place[column] -= 1
    if state.in_place[column]:
        state.hosts |= only(piles.tableau[column, state.in_place[column] - 1])
    else:
        state.emptied += 1


@routine
def _send_home(piles: Piles, state: State) -> None:
    """Make every move home that can be undone, or that can do no harm.

    Taking a card from the talon changes how the rest are turned, unless they come singly.
    """
    moved = True
    while moved:
        staying = state.hosts & piles.on_parent
        going = _fitting(piles, state, _next_home(state) & state.afloat, True)
        free = state.hosts | (state.talon if piles.draw == 1 else 0)
        harmless = free & _next_home(state) & _settled(state)
        if going:
            state.home |= only(lowest(going))
        elif staying or harmless:
            _set_afloat(piles, state, lowest(staying or harmless), staying == 0)
        moved = (going | staying | harmless) != 0
