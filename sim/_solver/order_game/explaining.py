"""Finding out why an order could not be played, as lemmas that hold as widely as possible.

An explanation starts as the whole history of a suit. Then each detail is dropped in turn, and stays
dropped if the suit still fails without it. The fewer details a lemma has, the more orders it rules
out. Every lemma that `explain` gives has passed `lemmas.is_impossible`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from sim._codes import SUITS
from sim._compile import Array
from sim._solver.order_game.following import Attempt
from sim._solver.order_game.game import OrderGame
from sim._solver.order_game.lemmas import ANY_PAUSE, FIRST_MOVE, Lemma, is_impossible
from sim._solver.order_game.suit_history import Details, Failure, SuitHistory
from sim._solver.order_game.suit_search import SuitSearch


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
