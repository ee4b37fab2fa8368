"""Facts about what one suit cannot do, each proved by a complete search of that suit alone.

A lemma describes a stretch of a game: a few events of one suit in a given order, and the most
spaces left to the suit between them. It says that the last event cannot happen.

Argument. The search starts from the opening position, or from every arrangement that the stretch's
first event allows. It makes every move that the spaces allow. So by induction, throughout any real
line that fits the description, its set contains the real arrangement without the ignored cards. If
the set becomes empty, no real line fits. A search that is cut short proves nothing.
"""

from collections.abc import Callable
from functools import wraps
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from sim.cards import MAX_RANKS, SUITS
from sim.compile.record import Array
from sim.families.thieves.solver.order_game.clauses import FALSE, TRUE, at_least
from sim.families.thieves.solver.order_game.encoding import Encoding
from sim.families.thieves.solver.order_game.game import NEVER, Run
from sim.families.thieves.solver.order_game.suit_search import PoolFullError, SuitSearch, base_of

FIRST_MOVE = -1  # in place of an event's `dips_to`
ANY_PAUSE = -3  # in place of a dip's `move`, when the lemma holds for a dip in any pause
LEMMAS = "LEMMAS, each proved by this program's own search of one suit, and trusted here"
GUESSES = "guesses, which bind only while their own variable is true, and so prove nothing"
Method = TypeVar("Method", bound=Callable[..., Any])


class Event(NamedTuple):
    """A first move, or a *dip*: a time in the pause before it when the suit uses few spaces."""

    move: int
    dips_to: int
    #: The most spaces left to the suit since the last event. The first event has none.
    allowed: int

    @property
    def is_dip(self) -> bool:
        return self.dips_to != FIRST_MOVE


class Lemma(NamedTuple):
    suit: int
    events: tuple[Event, ...]  # the first is a dip, or else the move START
    earlier: frozenset[int]  # first moves that are made before the first event
    later: frozenset[int]  # first moves that are not made before the last event


class Cards(NamedTuple):
    """The cards of a suit as a stretch begins, and what its first moves do to them."""

    ignored: list[int]  # by rank
    home: list[int]  # ranks
    runs: list[Run]  # uncovered, and with their highest card still in place
    placed: list[int]  # by rank, counting also the cards that are home or in those runs
    movers: dict[int, Run]
    uncovered: dict[int, Run]


def new_counts() -> list[int]:
    return [0] * (MAX_RANKS + 1)


def is_impossible(search: SuitSearch, cards: Cards, events: tuple[Event, ...], limit: int) -> bool:
    """Whether a complete search shows that these events cannot all happen."""
    search.restart(limit, cards.ignored)
    try:
        members = _opening_set(search, cards, events[0])
        for move, dips_to, allowed in events[1:]:
            if len(members) >= limit:
                return False
            mover = cards.movers.get(move) if dips_to == FIRST_MOVE else None
            members = search.rearrange(members, allowed, mover)
            if len(members) >= limit:
                return False
            if dips_to != FIRST_MOVE:
                members = members[search.spaces(members) <= dips_to]
            elif mover:
                members = search.move(members, allowed, mover)
            if dips_to == FIRST_MOVE and move in cards.uncovered:
                members = search.uncover(members, cards.uncovered[move])
            if not len(members):
                return True
    except PoolFullError:
        return False
    return False


def _opening_set(search: SuitSearch, cards: Cards, first: Event) -> Array:
    if not first.is_dip:
        return search.only(cards.home, ((base_of(run), run.high, run.low) for run in cards.runs))
    hosts = [(base_of(run), run.high, run.high) for run in cards.runs if run.move != NEVER]
    bottom_ranks = [run.high for run in cards.runs if run.move == NEVER]
    return search.place_anywhere(search.only((), hosts), cards.placed, first.dips_to, bottom_ranks)


# Lemmas as clauses, beside those of the order game.
#
# The spaces left to a suit in a pause are at most the number of columns, minus those with a host,
# minus the fewest spaces that each other suit uses in that pause.
#
# One case needs more care. Two suits may each be able to give up a space, but only if the other
# does so first. So each pause also has an order in which the suits first reach their fewest spaces.
# Until a given suit reaches its fewest, each suit that is later in the order uses at least one
# space more than its own fewest. That can be untrue of suits that start the pause at their fewest,
# but this does no harm. A lemma's last dip is always below its `allowed`, so the search that proved
# the lemma has covered such a start.


def _shared(method: Method) -> Method:
    """Make a method's variables once, for all the lemmas that ask for them.

    Unlike `functools.cache`, this lets a large formula be freed as soon as its search ends.
    """

    @wraps(method)
    def once(self: "LemmaClauses", *arguments: object) -> Any:
        if (key := (method, *arguments)) not in self.made:
            self.made[key] = method(self, *arguments)
        return self.made[key]

    return cast(Method, once)


class LemmaClauses:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._formula = encoding, encoding.formula
        self._before, self._columns = encoding.before, encoding.game.rules.columns
        self._moves = np.arange(len(encoding.game.movers))
        self._formula.begin("the spaces that each suit uses, counted for the lemmas")
        #: By first move and suit, a count of the fewest spaces that the suit uses in the pause.
        self.fewest = encoding.count_fewest_spaces()
        self._sooner = self._order_suits()
        #: `not_after[a, b]` says that a is b, or is made before it.
        self._not_after = -self._before.T
        self.made: dict[tuple[object, ...], Any] = {}  # for `_shared`
        self._formula.limit_sum(self._taken(0), self.fewest[:, 0], self._columns)

    def add(self, lemma: Lemma, unless: int = FALSE) -> None:
        """Say that no line fits the lemma's description, unless that literal is true."""
        before, suit, events = self._before, lemma.suit, lemma.events
        self._formula.begin(LEMMAS if unless == FALSE else GUESSES)
        ways_out = [-before[move, self._index(events[0])] for move in sorted(lemma.earlier)]
        for first, second in pairwise(events):
            ways_out += self._more_spaces(suit, first)
            ways_out += [
                self._out_of_order(first, second),
                self._gets_more_room(suit, first, second),
            ]
            if first.move == ANY_PAUSE:  # one variable stands for all the ways to begin
                begun = self._formula.new("the stretch that a lemma describes has begun")
                self._formula.add(*ways_out, begun)
                ways_out = [-begun]
        ways_out += self._more_spaces(suit, events[-1])
        ways_out += [before[move, self._index(events[-1])] for move in sorted(lemma.later)]
        self._formula.add(*ways_out, unless)

    def _index(self, event: Event) -> Array | int:
        return self._moves if event.move == ANY_PAUSE else event.move

    def _more_spaces(self, suit: int, event: Event) -> list[Array]:
        if not event.is_dip:
            return []
        return [at_least(self.fewest[self._index(event), suit], event.dips_to + 1)]

    def _out_of_order(self, first: Event, second: Event) -> Array:
        same_pause = first.is_dip and not second.is_dip
        order = self._not_after if same_pause else self._before
        return -order[self._index(first), self._index(second)]

    def _gets_more_room(self, suit: int, first: Event, second: Event) -> Array:
        """True only if, between two events, the suit is left more spaces than the lemma allows."""
        return self._more_room_between(suit, second.allowed, first.move, first.is_dip, second.move)

    @_shared
    def _more_room_between(
        self, suit: int, allowed: int, first: int, from_pause: bool, last: int
    ) -> Array:
        formula, moves = self._formula, self._moves
        more_room = formula.new(
            "a suit has more room than a lemma allows", *[len(moves)] * (ANY_PAUSE in (first, last))
        )
        if first == ANY_PAUSE:
            ever, picked = self._pick_roomy_pause(suit, allowed, last, "until")
            formula.add(-more_room[:, None], -picked, self._not_after[np.ix_(moves, moves)])
        else:
            side = "from" if from_pause else "after"
            ever, picked = self._pick_roomy_pause(suit, allowed, first, side)
            if last == ANY_PAUSE:
                formula.add(-more_room[:, None], -picked, -self._before[np.ix_(moves, moves)])
                cramped = at_least(self._taken_until_dip(suit), self._columns - allowed)
                formula.add(-more_room, -picked, -cramped)
            else:
                formula.add(-more_room, -picked, self._not_after[moves, last])
        formula.add(-more_room, ever)
        return more_room

    @_shared
    def _pick_roomy_pause(
        self, suit: int, allowed: int, move: int, side: str
    ) -> tuple[Array, Array]:
        """Whether any pause on one side of a move leaves the suit more spaces than `allowed`, and
        by first move, whether its pause is the nearest that does.
        """
        formula, moves = self._formula, self._moves
        on_side = {
            "until": self._not_after[moves, move],
            "from": self._not_after[move, moves],
            "after": self._before[move, moves],
        }[side]
        cramped = at_least(self._taken(suit), self._columns - allowed)
        possible = (on_side != FALSE) & (cramped != TRUE)
        ever, picked = formula.new("some pause leaves a suit room"), np.full(len(moves), FALSE)
        picked[possible] = formula.new("the nearest such pause is this one", int(possible.sum()))
        formula.add(-ever, *picked[possible])
        formula.add(-picked, on_side)
        formula.add(-picked, -cramped)
        return ever, picked

    def _order_suits(self) -> Array:
        """By first move and two suits, whether the first reaches its fewest spaces sooner."""
        sooner = np.zeros((len(self._moves), SUITS, SUITS), np.int32)
        for a, b in combinations(range(SUITS), 2):
            meaning = f"by first move, suit {a} is down to its fewest spaces before suit {b}"
            sooner[:, a, b] = self._formula.new(meaning, len(self._moves))
            sooner[:, b, a] = -sooner[:, a, b]
        for a, b, c in combinations(range(SUITS), 3):
            for sign in (1, -1):
                self._formula.add(*(sign * sooner[:, x, y] for x, y in ((a, b), (b, c), (c, a))))
        return sooner

    @_shared
    def _taken(self, suit: int) -> Array:
        """By first move, a count of the columns that the suit cannot have in that pause."""
        others = [self.fewest[:, other] for other in range(SUITS) if other != suit]
        return self._formula.sum_counts([self._encoding.hosts, *others], self._columns + 1)

    @_shared
    def _taken_until_dip(self, suit: int) -> Array:
        """Like `_taken`, for the part of the pause until the suit reaches its fewest spaces."""
        later = [self._sooner[:, suit, other, None] for other in range(SUITS) if other != suit]
        extra = self._formula.sum_counts(later, self._columns)
        return self._formula.add_counts(self._taken(suit), extra, self._columns)
