"""Deciding a position through the order game.

The SAT solver proposes an order of first moves, and `following` tries to play it. Where that fails,
the beam search tries to win from a little earlier. If neither wins, `explaining` adds lemmas that
say why the order failed, and the SAT solver goes on. When no order is left, the position is lost.

Sometimes no new lemma can be proved. A *guess*, which is an unproved lemma, then rules the order
out instead. Guesses hold only under an assumption. If they leave no order they are dropped, so no
proof ever rests on one.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sim.cards import SUITS
from sim.compile.record import Array
from sim.families.thieves.solver.beam import find_win, weights_for
from sim.families.thieves.solver.order_game import sat
from sim.families.thieves.solver.order_game.clauses import SatSolver
from sim.families.thieves.solver.order_game.encoding import Encoding
from sim.families.thieves.solver.order_game.explaining import explain, guess
from sim.families.thieves.solver.order_game.following import Attempt, follow_order, real_line
from sim.families.thieves.solver.order_game.game import OrderGame
from sim.families.thieves.solver.order_game.lemmas import GUESSES, Lemma, LemmaClauses
from sim.families.thieves.solver.order_game.suit_search import SuitSearch
from sim.parsing.values import MAX_COUNT
from sim.position import Position
from sim.solving.limits import SearchResult, Watcher, unwatched

# Trying orders counts towards the limit as the conflicts that would take about as long. That is a
# fixed number for each order, unless the orders need unusually long searches of arrangements.
_CONFLICTS_AN_ORDER, _ARRANGEMENTS_A_CONFLICT = 150, 1000
# How many conflicts pass between calls to the watcher, before and after the first order is tried.
# Each time, the SAT solver is also steered back to the last order, and so finds a similar one much
# sooner.
_FIRST_STRIDE, _RETRY_STRIDE = 1500, 300
# The most arrangements in a set, for following an order and for proving a lemma.
_SMALL_SETS, _LARGE_SETS = (256, 1024), (4096, 16_384)
_BEAM_WIDTH = 250
_BEAM_LEAD = 4  # how many first moves before a failure the beam search takes over


def order_search(position: Position, conflicts: int, watcher: Watcher = unwatched) -> SearchResult:
    """Decide a position within a limit of `conflicts`.

    The limit only cuts the work short, so a larger one reaches the same verdict with the same line.
    """
    search = _OrderSearch(position)
    while search.cost() < conflicts:
        watcher(search.cost())
        stride = _RETRY_STRIDE if search.orders else _FIRST_STRIDE
        result = search.solver.solve(stride, search.assumed)
        if result == sat.UNSATISFIABLE:
            return SearchResult("unwinnable", [], 0, search.cost(), search.formula)
        if result == sat.SATISFIED and (steps := search.try_order()) is not None:
            return SearchResult("winnable", steps, 0, search.cost())
        if result == sat.FULL or (result == sat.NOT_AS_ASSUMED and not search.drop_guesses()):
            break
    return SearchResult("unknown", [], 0, search.cost())


class _OrderSearch:
    def __init__(self, position: Position) -> None:
        self._position, self._game = position, OrderGame.of(position)
        self._encoding = Encoding(self._game)
        self._encoding.send_aces_home_at_once()
        self.formula = self._encoding.formula
        self.solver = SatSolver(self.formula)
        self.assumed = 0  # the literal that switches the guesses on, if there are any
        self.orders = 0  # how many have been tried
        self._search = SuitSearch(self._game)
        self._known: set[Lemma] = set()
        self._guessed: set[Lemma] = set()  # none is guessed twice
        self._has_guessed = False  # since the guesses were last dropped
        self._failed_starts: list[Array] = []  # the literals that say how each such order began
        self._beam_starts: set[frozenset[int]] = set()

    @cached_property
    def _lemma_clauses(self) -> LemmaClauses:
        """Made only when needed, since most losses are proved sooner without them."""
        return LemmaClauses(self._encoding)

    def try_order(self) -> list[int] | None:
        """The steps of a win. Failing that, the formula gains clauses against the latest order."""
        game, search, truth = self._game, self._search, self.solver.truth()
        order = self._encoding.order_in(truth)
        self.solver.preferred = self._encoding.literals_of(order)
        assumed = np.zeros((len(order), SUITS), int)
        if self.orders:
            assumed = truth[self._lemma_clauses.fewest[order]].cumprod(axis=-1).sum(axis=-1)
        self.orders += 1
        for keep, (following_limit, proving_limit) in self._ways_to_follow(order, assumed):
            attempt = follow_order(game, search, order, following_limit, keep)
            if (steps := self._finish(attempt)) is not None:
                return steps
            found = dict.fromkeys(explain(game, search, attempt, assumed, proving_limit))
            if new := [lemma for lemma in found if lemma not in self._known]:
                self._known.update(new)
                for lemma in new:
                    self._lemma_clauses.add(lemma)
                return None
        self._guess(attempt, assumed)
        return None

    def cost(self) -> int:
        """The work so far, in conflicts."""
        searching = self._search.arrangements_found // _ARRANGEMENTS_A_CONFLICT
        return self.solver.conflicts + max(_CONFLICTS_AN_ORDER * self.orders, searching)

    def drop_guesses(self) -> bool:
        """Allow again every order but those that have failed. Say whether that allows any more."""
        had_guessed, self._has_guessed = self._has_guessed, False
        self._assume_afresh()
        for start in self._failed_starts:
            self.formula.add(-self.assumed, *-start)
        return had_guessed

    def _finish(self, attempt: Attempt) -> list[int] | None:
        """A win that starts as the attempt does."""
        is_whole = attempt.made == len(attempt.order)
        made = attempt.made if is_whole else attempt.made - _BEAM_LEAD
        start = frozenset(attempt.order[:made])
        if not is_whole and (made <= 0 or start in self._beam_starts):
            return None
        self._beam_starts.add(start)
        line, position = real_line(self._position, self._game, self._search, attempt, made)
        if position.won:
            return line
        found = find_win(position, weights_for(position, 0), _BEAM_WIDTH, MAX_COUNT)
        return line + found.steps if found.most_home == position.rules.cards else None

    def _ways_to_follow(
        self, order: list[int], assumed: Array
    ) -> Iterator[tuple[Array, tuple[int, int]]]:
        """Yield the spaces that each suit may keep and the limits on set sizes, for three tries.

        First, no suit keeps a spare space. Next, each keeps those that the SAT solver gave it.
        Last, each may take those spaces one pause early, while there may be more room to move.
        """
        yield np.zeros_like(assumed), _SMALL_SETS
        yield assumed, _LARGE_SETS
        early = np.maximum(assumed, np.roll(assumed, -1, axis=0))
        movers = np.arange(len(order)), [self._game.movers[move].suit for move in order]
        early[movers] = assumed[movers]
        yield early, _LARGE_SETS

    def _guess(self, attempt: Attempt, assumed: Array) -> None:
        """Rule out the orders that start as this one does, and those that a new guess fits."""
        clauses, order, failed = self._lemma_clauses, attempt.order, attempt.made
        if not self.assumed:
            self._assume_afresh()
        if (lemma := guess(self._game, attempt, assumed)) not in self._guessed:
            self._guessed.add(lemma)
            self._has_guessed = True
            clauses.add(lemma, unless=-self.assumed)
        earlier = [*order[:failed], *[order[failed]] * (len(order) - failed - 1)]
        self._failed_starts.append(self._encoding.before[earlier, order[1:]])
        self.formula.begin(GUESSES)
        self.formula.add(-self.assumed, *-self._failed_starts[-1])

    def _assume_afresh(self) -> None:
        self.formula.begin(GUESSES)
        if self.assumed:
            self.formula.add(-self.assumed)
        self.assumed = int(self.formula.new("the guesses that follow hold"))
