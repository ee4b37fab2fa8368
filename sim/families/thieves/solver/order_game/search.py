"""Deciding a position through the order game.

The SAT solver proposes an order of first moves, and `following` tries to play it. If that wins, the
position is won. If not, `explaining` adds lemmas that say why, and the SAT solver goes on. When no
order is left, the position is lost.

Sometimes no new lemma can be proved. A *guess*, which is an unproved lemma, then rules the order
out instead. Guesses hold only under an assumption literal. If they leave no order they are dropped,
so no proof ever rests on one.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sim.cards import SUITS
from sim.compile.record import Array
from sim.families.thieves.solver.order_game.clauses import SatSolver
from sim.families.thieves.solver.order_game.encoding import Encoding
from sim.families.thieves.solver.order_game.explaining import explain, guess
from sim.families.thieves.solver.order_game.following import Attempt, follow_order, winning_moves
from sim.families.thieves.solver.order_game.game import OrderGame
from sim.families.thieves.solver.order_game.lemmas import Lemma, LemmaClauses
from sim.families.thieves.solver.order_game.suit_search import SuitSearch
from sim.position import Position
from sim.solving.limits import SearchResult, Watcher, unwatched

# Trying orders counts towards the limit as the conflicts that would take about as long. That is a
# fixed number for each order, unless the orders need unusually long searches of arrangements.
_CONFLICTS_AN_ORDER, _ARRANGEMENTS_A_CONFLICT = 150, 1000
# How many conflicts pass between calls to the watcher, before and after the first order is tried.
# Each time, the SAT solver is also steered back to the last order, and so finds a similar one much
# sooner.
_FIRST_STRIDE, _RETRY_STRIDE = 1500, 300
_MOST_CLAUSES = 5_000_000  # about 500 MB
# The most arrangements in a set, for following an order and for proving a lemma.
_SMALL_SETS, _LARGE_SETS = (256, 1024), (4096, 16_384)


def order_search(position: Position, conflicts: int, watcher: Watcher = unwatched) -> SearchResult:
    """Decide a position within a limit of `conflicts`.

    The limit only cuts the work short, so a larger one reaches the same verdict with the same line.
    """
    search = _OrderSearch(position)
    formula = search.encoding.formula
    with SatSolver(formula) as solver:

        def spent() -> int:
            return solver.conflicts + search.cost()

        while spent() < conflicts and formula.size < _MOST_CLAUSES:
            watcher(spent())
            stride = _RETRY_STRIDE if search.orders else _FIRST_STRIDE
            satisfied = solver.solve(stride, search.assumed, search.preferred)
            if satisfied:
                if (moves := search.try_order(solver.truth())) is not None:
                    return SearchResult("winnable", moves, 0, spent())
            elif satisfied is not None and search.assumed:
                search.drop_guesses()
            elif satisfied is not None:
                return SearchResult("unwinnable", [], 0, spent(), formula)
        return SearchResult("unknown", [], 0, spent())


class _OrderSearch:
    def __init__(self, position: Position) -> None:
        self._position, self._game = position, OrderGame.of(position)
        self.encoding = Encoding(self._game)
        self.encoding.send_aces_home_at_once()
        self.assumed: list[int] = []  # the literal that switches the guesses on, if there are any
        self.preferred: list[int] = []
        self._search = SuitSearch(self._game)
        self._known: set[Lemma] = set()
        self.orders = 0  # how many have been tried

    @cached_property
    def _lemma_clauses(self) -> LemmaClauses:
        """Made only when needed, since most losses are proved sooner without them."""
        return LemmaClauses(self.encoding)

    def try_order(self, truth: Array) -> list[int] | None:
        """The moves of a win. Failing that, the formula gains clauses against this order."""
        game, search, order = self._game, self._search, self.encoding.order_in(truth)
        self.preferred = self.encoding.literals_of(order)
        assumed = np.zeros((len(order), SUITS), int)
        if self.orders:
            assumed = truth[self._lemma_clauses.fewest[order]].cumprod(axis=-1).sum(axis=-1)
        self.orders += 1
        for keep, (following_limit, proving_limit) in self._ways_to_follow(order, assumed):
            attempt = follow_order(game, search, order, following_limit, keep)
            if attempt.made == len(order):
                return winning_moves(self._position, game, search, attempt)
            found = dict.fromkeys(explain(game, search, attempt, assumed, proving_limit))
            if new := [lemma for lemma in found if lemma not in self._known]:
                self._known.update(new)
                for lemma in new:
                    self._lemma_clauses.add(lemma)
                return None
        self._guess(attempt, assumed)
        return None

    def cost(self) -> int:
        """The work of trying orders so far, in conflicts."""
        searching = self._search.arrangements_found // _ARRANGEMENTS_A_CONFLICT
        return max(_CONFLICTS_AN_ORDER * self.orders, searching)

    def drop_guesses(self) -> None:
        self.encoding.formula.add(-self.assumed.pop())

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
        self.assumed = self.assumed or [int(self.encoding.formula.new())]
        lemma = guess(self._game, attempt, assumed)
        self._lemma_clauses.add(lemma, unless=-self.assumed[0])
