"""Lemmas as clauses, beside those of the order game.

The spaces left to a suit in a pause are at most the number of columns, minus those with a host,
minus the fewest spaces that each other suit uses in that pause.

One case needs more care. Two suits may each be able to give up a space, but only if the other does
so first. So each pause also has an order in which the suits first reach their fewest spaces. Until
a given suit reaches its fewest, each suit that is later in the order uses at least one space more
than its own fewest. That can be untrue of suits that start the pause at their fewest, but this does
no harm. A lemma's last dip is always below its `allowed`, so the search that proved the lemma has
covered such a start.
"""

from collections.abc import Callable
from functools import wraps
from itertools import combinations, pairwise
from typing import Any, TypeVar, cast

import numpy as np

from sim._codes import SUITS
from sim._compile import Array
from sim._solver.order_game.encoding import Encoding
from sim._solver.order_game.formula import FALSE, TRUE, at_least
from sim._solver.order_game.lemmas import ANY_PAUSE, Event, Lemma

Method = TypeVar("Method", bound=Callable[..., Any])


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
        ways_out = [-before[move, self._index(events[0])] for move in sorted(lemma.earlier)]
        for first, second in pairwise(events):
            ways_out += self._more_spaces(suit, first)
            ways_out += [
                self._out_of_order(first, second),
                self._gets_more_room(suit, first, second),
            ]
            if first.move == ANY_PAUSE:  # one variable stands for all the ways to begin
                begun = self._formula.new()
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
        more_room = formula.new(*[len(moves)] * (ANY_PAUSE in (first, last)))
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
        ever, picked = formula.new(), np.full(len(moves), FALSE)
        picked[possible] = formula.new(possible.sum())
        formula.add(-ever, *picked[possible])
        formula.add(-picked, on_side)
        formula.add(-picked, -cramped)
        return ever, picked

    def _order_suits(self) -> Array:
        """By first move and two suits, whether the first reaches its fewest spaces sooner."""
        sooner = np.zeros((len(self._moves), SUITS, SUITS), np.int32)
        for a, b in combinations(range(SUITS), 2):
            sooner[:, a, b] = self._formula.new(len(self._moves))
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
