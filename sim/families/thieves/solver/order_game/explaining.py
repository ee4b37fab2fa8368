"""Finding out why an order could not be played, as lemmas that hold as widely as possible.

An explanation starts as the whole history of a suit. Then each detail is dropped in turn, and stays
dropped if the suit still fails without it. The fewer details a lemma has, the more orders it rules
out. Every lemma that `explain` gives has passed `lemmas.is_impossible`.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from sim.cards import SUIT_STRIDE, SUITS, WASTE
from sim.compile.record import Array
from sim.families.thieves.solver.order_game.following import Attempt
from sim.families.thieves.solver.order_game.game import NEVER, START, OrderGame, Run
from sim.families.thieves.solver.order_game.lemmas import (
    ANY_PAUSE,
    FIRST_MOVE,
    Cards,
    Event,
    Lemma,
    is_impossible,
    new_counts,
)
from sim.families.thieves.solver.order_game.suit_search import SuitSearch

OPENING = -1  # in place of a step, for a stretch that starts from the position itself


# One suit's part in an order that could not be played, and the lemmas that can be made of it.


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


def explain(
    game: OrderGame, search: SuitSearch, attempt: Attempt, assumed: Array, limit: int
) -> Iterator[Lemma]:
    """Why a first move failed, and why each suit that was in its way could not make room.

    `assumed` has, by step and suit, the fewest spaces that the suit uses in that pause according to
    the SAT solver's solution.
    """
    waiting, covered = {_failed_move(game, attempt)}, set()
    excess = attempt.resting - assumed
    while waiting:
        waiting.remove(failure := max(waiting))
        if failure in covered:
            continue
        covered.add(failure)
        history = SuitHistory(game, attempt, failure)
        if not (lemma := _Simplifier(history, search, limit, game.rules.columns).simplest()):
            continue
        yield _in_any_pause(lemma)
        others = [suit for suit in range(SUITS) if suit != failure.suit]
        for steps, event in zip(history.pauses(lemma), lemma.events[1:], strict=True):
            for step in steps:
                if attempt.allowed[step, failure.suit] + excess[step, others].sum() > event.allowed:
                    stuck = (suit for suit in others if excess[step, suit] > 0)
                    waiting |= {Failure(step, s, attempt.resting[step, s] - 1) for s in stuck}
        covered |= {failure._replace(step=step) for step in history.pauses(lemma)[-1]}


def guess(game: OrderGame, attempt: Attempt, assumed: Array) -> Lemma:
    """An unproved lemma: the move that failed always fails with its suit's cards as they were."""
    step, suit, _ = failure = _failed_move(game, attempt)
    history = SuitHistory(game, attempt, failure)
    lemma, _ = history.describe(history.in_full([step]))
    excess = np.delete(attempt.resting[step] - assumed[step], suit).sum()
    spaces = int(attempt.allowed[step, suit] + max(excess, 0))
    dip, move = lemma.events
    return lemma._replace(events=(dip._replace(dips_to=spaces), move._replace(allowed=spaces)))


def _failed_move(game: OrderGame, attempt: Attempt) -> Failure:
    return Failure(attempt.made, game.movers[attempt.order[attempt.made]].suit, FIRST_MOVE)


def _in_any_pause(lemma: Lemma) -> Lemma:
    """Let the lemma's first and last dips be in any pause, where that is possible.

    This is sound because the search that proves a lemma never uses which pause a dip is in.
    """
    first, *middle, last = lemma.events
    if first.is_dip and not lemma.events[1].is_dip:
        first = first._replace(move=ANY_PAUSE)
    if last.is_dip:
        last = last._replace(move=ANY_PAUSE)
    return lemma._replace(events=(first, *middle, last))


class _Simplifier:
    def __init__(self, history: SuitHistory, search: SuitSearch, limit: int, columns: int) -> None:
        self._history, self._search, self._limit, self._columns = history, search, limit, columns

    def simplest(self) -> Lemma | None:
        """The simplest lemma found, or None if none could be proved.

        It looks further and further back for a stretch of the game that forces the failure.
        """
        dips = self._history.turning_points()
        lengths = sorted({min(int(1.5**power), len(dips)) for power in range(14)})
        stretches = (self._history.in_full(dips[-length:]) for length in lengths)
        if not (details := next(filter(self._fails, stretches), None)):
            return None
        details = self._without(details, "dips", sorted(details.dips))
        details = self._without(details, "runs", self._history.ignorable_runs())
        details = self._without(details, "hosts", sorted(details.hosts & details.runs))
        return self._loosened(details)

    def _fails(self, details: Details) -> bool:
        lemma, cards = self._history.describe(details)
        return is_impossible(self._search, cards, lemma.events, self._limit)

    def _without(self, details: Details, kind: str, items: Sequence[object]) -> Details:
        """Drop as many of the items as can go, trying them together before one by one."""
        fewer = details._replace(**{kind: getattr(details, kind).difference(items)})
        if not items or (fewer.dips and self._fails(fewer)):
            return fewer
        half = len(items) // 2
        for part in (items[:half], items[half:]) if half else ():
            details = self._without(details, kind, part)
        return details

    def _loosened(self, details: Details) -> Lemma:
        """The lemma, with each limit on spaces raised as far as it can be."""
        lemma, cards = self._history.describe(details)
        events = lemma.events
        for index, event in enumerate(events):
            names = ["allowed"] * (index > 0)
            names += ["dips_to"] * (event.is_dip and index < len(events) - 1)
            for name in names:
                while (value := getattr(events[index], name)) < self._columns:
                    looser = events[index]._replace(**{name: value + 1})
                    trial = (*events[:index], looser, *events[index + 1 :])
                    if not is_impossible(self._search, cards, trial, self._limit):
                        break
                    events = trial
        return lemma._replace(events=events)
