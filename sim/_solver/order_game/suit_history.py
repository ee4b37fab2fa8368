"""One suit's part in an order that could not be played, and the lemmas that can be made of it."""

from collections.abc import Iterable
from itertools import pairwise
from math import inf
from typing import NamedTuple

from sim._codes import SUIT_STRIDE, WASTE
from sim._solver.order_game.following import Attempt
from sim._solver.order_game.game import NEVER, START, OrderGame, Run
from sim._solver.order_game.lemmas import FIRST_MOVE, Cards, Event, Lemma, new_counts

OPENING = -1  # in place of a step, for a stretch that starts from the position itself


class Failure(NamedTuple):
    """At some step of an order, a suit could not make its first move, or get down to few spaces."""

    step: int
    suit: int
    dips_to: int


class Details(NamedTuple):
    """What a lemma takes into account."""

    dips: frozenset[int]  # steps, of which the earliest starts the stretch
    runs: frozenset[Run]  # the suit's other cards are ignored
    # The single-card hosts that are uncovered at their real time. Other such hosts count as
    # uncovered from the start.
    hosts: frozenset[Run]


class SuitHistory:
    """One suit's events up to a failure.

    A dip at step n has the time 2n, and the first move at that step has the time 2n + 1.
    """

    def __init__(self, game: OrderGame, attempt: Attempt, failure: Failure) -> None:
        self._decks, self._order, self._failure = game.rules.decks, attempt.order, failure
        self._time: dict[int, float] = {move: 2 * step + 1 for step, move in enumerate(self._order)}
        self._time |= {START: -2, NEVER: inf}
        self._end = 2 * failure.step + (failure.dips_to == FIRST_MOVE)
        self._resting = attempt.resting[:, failure.suit].tolist()
        self._allowed = attempt.allowed[:, failure.suit].tolist()
        self._runs = [run for run in game.runs if run.suit == failure.suit]
        self._home = [c % SUIT_STRIDE for c in game.home if c // SUIT_STRIDE == failure.suit]
        # By rank, the time from which every copy is placed.
        self._all_placed = [-inf] * (game.rules.ranks + 1) + [inf]
        for run in self._runs:
            for rank in range(run.low, run.high + 1):
                by = run.move if rank == run.high and run.move != NEVER else run.uncovered_by
                self._all_placed[rank] = max(self._all_placed[rank], self._time[by])

    def turning_points(self) -> list[int]:
        """The steps at which, or just after which, anything changes for the suit."""
        times = {self._time[move] for run in self._runs for move in (run.move, run.uncovered_by)}
        room = list(zip(self._resting, self._allowed, strict=True))
        steps = range((self._end + 1) // 2)
        changes = {n for n in steps if 2 * n + 1 in times or room[n] != room[n + 1]}
        return [OPENING, *(n for n in steps if n in changes or n - 1 in changes)]

    def in_full(self, dips: Iterable[int]) -> Details:
        """The details that have these dips and ignore no card of the suit."""
        hosts = filter(_is_lone_host, self._runs)
        return Details(frozenset(dips), frozenset(self._runs), frozenset(hosts))

    def ignorable_runs(self) -> list[Run]:
        """The suit's runs from the lowest up, except the one whose first move failed, if any."""
        runs = (run for run in self._runs if self._time[run.move] != self._end)
        return sorted(runs, key=lambda run: run.high)

    def pauses(self, lemma: Lemma) -> list[range]:
        """For each event but the first, the steps whose pauses lead up to it."""
        times = [self._time[move] - (dip != FIRST_MOVE) for move, dip, _ in lemma.events[:-1]]
        return [_pauses(*pair) for pair in pairwise([*times, self._end])]

    def describe(self, details: Details) -> tuple[Lemma, Cards]:
        """A lemma, not yet proved, and the cards for the search that would prove it.

        Everything that the cards assume about a run must follow from the lemma's events, `earlier`
        and `later`.
        """
        start = max(2 * min(details.dips), -1)
        # Once every copy of the lowest ranks is placed they can all go home, so they are ignored.
        finished = next(rank for rank, time in enumerate(self._all_placed) if time > start) - 1
        home = [rank for rank in self._home if rank > finished]
        cards = Cards(new_counts(), home, [], new_counts(), {}, {})
        cards.ignored[1 : finished + 1] = [self._decks] * finished
        _count(cards.placed, home)
        conditions: set[int] = set()
        for whole in self._runs:
            run = whole._replace(low=finished + 1) if whole.low <= finished else whole
            if whole in details.runs and run.high > finished:
                always_uncovered = _is_lone_host(whole) and (
                    whole not in details.hosts or self._time[run.uncovered_by] < start
                )
                conditions.update(self._add_run(cards, run, start, always_uncovered))
            else:
                _count(cards.ignored, range(run.low, run.high + 1))
        conditions -= {START, NEVER}
        earlier = frozenset(move for move in conditions if self._time[move] < start)
        events = self._events(details, cards, start)
        return Lemma(self._failure.suit, events, earlier, frozenset(conditions - earlier)), cards

    def _add_run(self, cards: Cards, run: Run, start: int, always_uncovered: bool) -> list[int]:
        """Add the run to `cards`, and return the first moves that must lie outside the stretch."""
        time, ranks, outside = self._time, range(run.low, run.high + 1), []
        if time[run.move] < start:
            _count(cards.placed, ranks)
            return [run.move]
        if always_uncovered:
            cards.runs.append(run)
        elif run.pile != WASTE and time[run.uncovered_by] < start:
            cards.runs.append(run)
            _count(cards.placed, ranks if run.move == NEVER else ranks[:-1])
            outside.append(run.uncovered_by)
        elif run.pile != WASTE and time[run.uncovered_by] < self._end:
            cards.uncovered[run.uncovered_by] = run
        elif run.pile != WASTE:
            return [run.uncovered_by]
        if time[run.move] > self._end:
            return [*outside, run.move]
        cards.movers[run.move] = run
        return outside

    def _events(self, details: Details, cards: Cards, start: int) -> tuple[Event, ...]:
        at = {self._time[move]: (move, FIRST_MOVE) for move in (*cards.movers, *cards.uncovered)}
        at |= {2 * n: (self._order[n], self._resting[n]) for n in details.dips if n != OPENING}
        at[self._end] = self._order[self._failure.step], self._failure.dips_to
        events = [Event(*at.get(start, (START, FIRST_MOVE)), 0)]
        for before, now in pairwise(sorted({start, *at})):
            pauses = _pauses(before, now)
            events.append(Event(*at[now], max(self._allowed[pauses.start : pauses.stop])))
        return tuple(events)


def _is_lone_host(run: Run) -> bool:
    return run.pile != WASTE and run.move != NEVER and run.low == run.high


def _count(counts: list[int], ranks: Iterable[int]) -> None:
    for rank in ranks:
        counts[rank] += 1


def _pauses(before: float, now: float) -> range:
    return range(max(int(before + 1) // 2, 0), int(now) // 2 + 1)
