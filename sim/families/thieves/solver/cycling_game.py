"""The cycling game: a relaxed game for one pack whose stock may be turned over again.

The *talon* is the stock and the waste together. A card that has left its place in the talon or in a
column is *afloat*. A *host* is the top card still in place in a column. The game does not say which
parent a floating card lies on, only that there are enough parents and spaces for those that are not
home. Runs move as one, cards may come back from the foundations, and redeals never run out.

Argument. After each move of a real line, the floating cards do have such places, and a card that
the move uncovers has nothing on it. A card that already lies on a face-up parent counts as afloat
from the time that it is uncovered. So a real win is a win here, and if there is none here, the
position is lost. A win here counts only once `winning_moves` has played it in the real game.

A floating card's moves to and from its foundation can be undone. So the search stores a state only
with every card home that can go there, and tries the other heights of the foundations when it
expands that state.
"""

import heapq
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.cards import (
    ACE,
    HOME,
    MAX_COLUMNS,
    MAX_RANKS,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    WASTE,
    unpack_move,
)
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, count, has, lowest, only, signed, without_lowest
from sim.compile.record import Array, Record, field
from sim.families.thieves.solver.floating import RELAXED_LOSS, RELAXED_UNDECIDED, RELAXED_WIN
from sim.families.thieves.solver.scope import is_proved_for
from sim.formats.layout import foundation_cards
from sim.moves import move_from_code
from sim.position import Position
from sim.search.seen import Seen, keep_if_new, must_stop

# Here a card is a bit in a set, with four bits to a rank. An ace is rank 1, and rank 0 is "home".
_CARDS = SUITS * MAX_RANKS
_ONE_RANK = (1 << SUITS) - 1
_ONE_SUIT = 0x111111111111111
_NO_ROOM = _CARDS  # more spaces than there can be
SUIT_SETS = 1 << SUITS
HEIGHT_CODES = 1 << 4 * SUITS
MAX_WAITING = 100_000
MAX_DEPTH = _CARDS
# For each build rule, pairs of a set of suits and the set of suits that they may go on. The bits
# are in the order CDHS from the lowest. Treating `other-suit` as `any` is safe, because it only
# allows more moves in a game that is already relaxed.
_BUILDING_CLASSES = {
    "suit": [(1 << suit, 1 << suit) for suit in range(SUITS)],
    "alternate": [(0b1001, 0b0110), (0b0110, 0b1001)],
    "other-suit": [(0b1111, 0b1111)],
    "any": [(0b1111, 0b1111)],
}
_MOST_HEIGHTS = 2000  # the most sets of foundation heights to try before any one move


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


# From a position to the start of the cycling game.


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


# From a win of the cycling game to the moves of a real one, where the rules allow them.


class _Line(NamedTuple):
    position: Position
    moves: tuple[int, ...]

    def then(self, move: int) -> "_Line":
        return _Line(self.position.play(move_from_code(move)), (*self.moves, move))


def winning_moves(start: Position, path: Array) -> list[int] | None:
    """The codes of real winning moves, or None. `path` has the cycling game's states to a win."""
    line: _Line | None = _Line(start, ())
    for state, step in pairwise(path):
        afloat, card = int(state.afloat), 1 << int(step.card)
        if not (line := line and _reach_heights(line, afloat, int(step.home_before))):
            return None
        moves = _moves_of(line, afloat, card * bool(step.to_home), card * (not step.to_home))
        line = next(moves, None)
    everything = (1 << SUITS * (start.rules.ranks + 1)) - 1
    line = line and _reach_heights(line, int(path[-1].afloat), everything)
    return list(line.moves) if line else None


def _reach_heights(line: _Line, afloat: int, goal: int) -> _Line | None:
    """Move cards to and from the foundations, nearest first, until `goal` is the set at home."""
    lines = {cards_home(line.position): line}
    waiting = [(0, home) for home in lines]
    while waiting and goal not in lines and len(lines) < _MOST_HEIGHTS:
        _, home = heapq.heappop(waiting)
        for after in _moves_of(lines[home], afloat, (afloat | goal) & ~home, home):
            if (reached := cards_home(after.position)) not in lines:
                lines[reached] = after
                heapq.heappush(waiting, ((reached ^ goal).bit_count(), reached))
    return lines.get(goal)


def _moves_of(line: _Line, afloat: int, to_home: int, to_column: int) -> Iterator[_Line]:
    """Each way to move a card of `to_home` to a foundation, or one of `to_column` to a column.

    If need be, a floating run is shifted or the stock is turned first.
    """
    for shifted in _shifts(line, afloat):
        for ready in _turns(shifted, to_home | to_column):
            # Building is tried before using up a space.
            for move in sorted(ready.position._legal_codes, key=lambda m: _fills_space(ready, m)):
                card, source, target = unpack_move(move)
                wanted = to_home if target == HOME else to_column
                if card and wanted >> bit_of(card) & 1 and (source == WASTE or ready is shifted):
                    yield ready.then(move)


def _shifts(line: _Line, afloat: int) -> Iterator[_Line]:
    yield line
    for move in line.position._legal_codes:
        card, source, target = unpack_move(move)
        if max(source, target) < MAX_COLUMNS and afloat >> bit_of(card) & 1:
            yield line.then(move)


def _turns(line: _Line, cards: int) -> Iterator[_Line]:
    """Yield the line, and then the line after each turn of the stock until the next pass ends."""
    yield line
    layout = line.position._layout
    if not any(cards >> bit_of(card) & 1 for card in layout.waste + layout.stock):
        return
    while turn := [move for move in line.position._legal_codes if not unpack_move(move)[0]]:
        board = line.position._board
        if board.redeals_used > layout.redeals_used and not board.height[STOCK]:
            return
        yield (line := line.then(turn[0]))


def _fills_space(line: _Line, move: int) -> bool:
    card, _, target = unpack_move(move)
    return bool(card) and target < MAX_COLUMNS and not line.position._board.height[target]
