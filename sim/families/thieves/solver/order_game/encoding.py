"""The order game as clauses. If no order satisfies them, the position is lost.

Argument. Take any winning line, and set each variable to what it means in that line. Then:

1. The first moves happen one after another, so "before" is a total order.
2. A column, the present waste and the cards of one draw are played from the top down.
3. The waste is a stack. If a card is played before one that was turned later, it is also played
   before all that were turned after that one.
4. Just after a first move, each placed card lies on a foundation, on a parent or at the foot of a
   column. So where the placed cards of a rank in the columns outnumber their parents there, the
   rest each use a space. Those spaces and the columns that still have a host fit in the tableau.
5. The card that has just moved has no card on it, unless `groups` let it carry a run. It did not
   land on the card that it uncovered.
6. Without `take_back`, a card that is home stays there. Each suit is counted once for each first
   move, and those times follow the order, so going home is one more event in it.

So the line satisfies every clause. The reverse does not hold, because the clauses let placed cards
be rearranged at no cost in a pause. `lemmas` adds what that really costs.
"""

from itertools import combinations, pairwise

import numpy as np

from sim.cards import ACE, SUIT_STRIDE, SUITS, WASTE
from sim.compile.record import Array
from sim.families.thieves.solver.order_game.clauses import FALSE, TRUE, Formula, at_least
from sim.families.thieves.solver.order_game.game import NEVER, START, OrderGame, Run
from sim.moves import CARD_NAMES


class Encoding:
    def __init__(self, game: OrderGame) -> None:
        self.game, self.formula = game, Formula()
        self.formula.begin("the rules of the order game")
        self._most = game.rules.columns + 1
        self._suits = np.array([run.suit for run in game.movers], int)
        self._moves = np.arange(len(game.movers))
        #: `before[a, b]` says that first move a is made before b. START and NEVER are indexes too.
        self.before = self._add_order()
        self._went_home = None if game.rules.take_back else self._add_going_home()
        self._placed_from, self._parent_from = _times_of_cards(game)

        #: By first move, a count of the columns that have a host until that move is made.
        self.hosts = self._count_hosts()
        # The suit of the card that moves is counted just after the move, and the other suits in the
        # pause before it.
        self._others = [self._count_pause(step) for step in (1, 2, 3)]
        taken = self.formula.sum_counts([self.hosts, *self._others], self._most)
        self.formula.limit_sum(taken, self._count_after_move(), game.rules.columns)

    def send_aces_home_at_once(self) -> None:
        """Keep only the orders in which each ace moves as soon as it is uncovered or turned.

        Argument. Nothing is built on an ace, and a foundation is always ready for it. So a winning
        line still wins if each ace goes home at once, and stays there.
        """
        self.formula.begin("each ace goes home as soon as it can")
        movers = self.game.movers
        others = np.array([move for move, run in enumerate(movers) if run.high != ACE], int)
        for sequence in self.game.sequences:
            for above, ace in pairwise([START, *sequence]):
                if movers[ace].high != ACE:
                    continue
                in_stock = movers[ace].pile == WASTE and movers[ace].row >= self.game.turned
                if above == START and in_stock:
                    self.formula.add(self.before[ace, ace + 1 : len(movers)])
                else:
                    self.formula.add(-self.before[above, others], self.before[ace, others])

    def count_fewest_spaces(self) -> Array:
        """By first move and suit, a count of the fewest spaces that the suit uses in the pause.

        The count stands for the fewest in the real line, and the clauses only bound it from below.
        A suit may use more spaces than it needs, so the count can go up to the number of columns.
        This also adds the clauses for the suit of the card that moves, which only lemmas need.
        """
        by_step = np.stack([self._count_pause(0), *self._others], axis=1)
        steps = (np.arange(SUITS) - self._suits[:, None]) % SUITS
        needed = by_step[self._moves[:, None], steps]
        more = max(self.game.rules.columns - needed.shape[-1], 0)
        meaning = "by first move, suit and a larger number, the suit uses that many spaces"
        return np.concatenate([needed, self.formula.new(meaning, *needed.shape[:-1], more)], -1)

    def order_in(self, truth: Array) -> list[int]:
        """The order of the first moves, given whether each literal is true."""
        moves = len(self._moves)
        return np.argsort(truth[self.before[:moves, :moves]].sum(axis=0)).tolist()

    def literals_of(self, order: list[int]) -> Array:
        """The literals that say that these first moves are made in this order."""
        earlier, later = np.array(order, int)[list(np.triu_indices(len(order), 1)),]
        return self.before[earlier, later]

    def _add_order(self) -> Array:
        formula, moves = self.formula, len(self._moves)
        before = np.zeros((moves + 2, moves + 2), np.int32)
        for sequence in self.game.sequences:
            for earlier, later in combinations(sequence, 2):
                before[earlier, later], before[later, earlier] = TRUE, FALSE
        a, b = np.nonzero(np.triu(before[:moves, :moves] == 0, 1))
        names = [_name(run) for run in self.game.movers]
        formula.notes += (f"first move {n}: {name}" for n, name in enumerate(names))
        pairs = np.stack([a, b], axis=1)
        before[a, b] = formula.new(
            lambda n: " moves before ".join(names[move] for move in pairs[n]), len(pairs)
        )
        before[b, a] = -before[a, b]
        before[START, :] = before[:, NEVER] = TRUE
        before[NEVER, :] = before[:, START] = FALSE
        np.fill_diagonal(before, FALSE)
        formula.order = before[:moves, :moves]  # rule 1

        # The index in `movers` of the first stock or waste card.
        talon = sum(run.pile != WASTE for run in self.game.movers)
        a, b = np.triu_indices(moves - 1, 1)
        a, b = a[a >= talon], b[a >= talon]
        formula.add(-before[a, b], before[a, b + 1])  # rule 3
        return before

    def _add_going_home(self) -> Array:
        """By suit, rank from the ace, copy and first move, whether it is home by that move."""
        rules, formula = self.game.rules, self.formula
        meaning = "by suit, rank, number and first move, that many copies are home by the move"
        went_home = formula.new(meaning, SUITS, rules.ranks, rules.decks, len(self._moves))
        rows = went_home.reshape(rules.cards, len(self._moves))
        not_compared = np.zeros((len(rows), len(rows)), np.int32)
        formula.order = np.block([[formula.order, -rows.T], [rows, not_compared]])
        return went_home

    def _count_hosts(self) -> Array:
        last_moves = [run.uncovered_by for run in self.game.runs if run.move == NEVER]
        counts = [-self.before[move, self._moves, None] for move in last_moves if move != START]
        return self.formula.sum_counts(
            counts or [np.full((len(self._moves), 1), FALSE)], self._most
        )

    def _cards_before(self, times: Array, suits: Array) -> Array:
        """By first move, rank and copy, whether the card's entry in `times` comes before that move.

        `suits` says, by first move, which suit's cards to take.
        """
        return self.before[times[suits], self._moves[:, None, None]]

    def _count_pause(self, step: int) -> Array:
        """For the suit that comes `step` after the mover's."""
        suits = (self._suits + step) % SUITS
        placed = self._cards_before(self._placed_from, suits)
        parents = self._cards_before(self._parent_from, suits)
        home = self._count_home(suits, placed, is_in_order=step > 0)
        return self._count_spaces(suits, placed, parents, home)

    def _count_after_move(self) -> Array:
        formula, suits, moves = self.formula, self._suits, self._moves
        placed = self._cards_before(self._placed_from, suits)
        parents = self._cards_before(self._parent_from, suits)
        home = self._count_home(suits, placed, is_in_order=True)  # which leaves the mover out
        ranks = np.array([run.high for run in self.game.movers], int)
        copies = np.array([run.copy for run in self.game.movers], int)

        goes_home = formula.new("by first move, its card goes home", len(moves))
        twins, lower = home[moves, ranks], home[moves, ranks - 1]
        for number in range(self.game.rules.decks):
            formula.add(-goes_home, -at_least(twins, number), at_least(lower, number + 1))
            if self._went_home is not None:
                is_later = self.before[: len(moves), : len(moves)]
                is_still_home = self._went_home[suits, ranks - 1, number]
                others_home = at_least(twins, number)[:, None]
                formula.add(-goes_home[:, None], -others_home, -is_later, is_still_home)
        placed[moves, ranks, copies] = -goes_home
        parents[moves, ranks, copies] = -goes_home if self.game.rules.groups else FALSE
        return self._count_spaces(suits, placed, parents, home)

    def _count_home(self, suits: Array, placed: Array, is_in_order: bool) -> Array:
        """By first move and rank, a count of the copies on foundations.

        It `is_in_order` if it is the suit's one count for that move in rule 6.
        """
        formula, rules = self.formula, self.game.rules
        home = np.full(placed.shape, FALSE, np.int32)
        home[:, 0] = TRUE
        if is_in_order and self._went_home is not None:
            real = self._went_home[suits, :, :, self._moves]
        else:
            meaning = "by first move, rank and number, that many copies in one suit are home"
            real = formula.new(meaning, len(suits), rules.ranks, rules.decks)
        home[:, 1:-1] = real
        formula.add(-real[..., 1:], real[..., :-1])
        formula.add(-real, home[:, :-2])
        for number in range(1, rules.decks + 1):
            for copies in _choose(placed[:, 1:-1], rules.decks - number + 1):
                formula.add(-at_least(real, number), *copies)
        # Once every lower card is home, a card is of no use in a column, so it is counted as home.
        for number in range(1, rules.decks + 1):
            for copies in _choose(-placed[:, 1:-1], number):
                formula.add(-home[:, :-2, -1], *copies, at_least(real, number))
        if not rules.take_back:
            for card in set(self.game.home):
                suit, rank = divmod(card, SUIT_STRIDE)
                formula.add(at_least(home[suits == suit, rank], self.game.home.count(card)))
        return home

    def _count_spaces(self, suits: Array, placed: Array, parents: Array, home: Array) -> Array:
        """Rule 4: by first move, a count of the spaces that one suit must use."""
        formula, decks, ranks = self.formula, self.game.rules.decks, self.game.rules.ranks
        placed, home, parents, parents_home = (
            placed[:, 1:-1],
            home[:, 1:-1],
            parents[:, 2:],
            home[:, 2:],
        )
        meaning = "by first move, rank and number, that many copies in one suit use spaces"
        spaces = formula.new(meaning, len(suits), ranks, decks)
        formula.add(-spaces[..., 1:], spaces[..., :-1])

        # Each entry is the negation of one way in which that many copies can be in the columns.
        def at_least_cards(number: int) -> list[list[Array]]:
            return [
                [at_least(home, at_home + 1), *copies]
                for at_home in range(decks - number + 1)
                for copies in _choose(-placed, number + at_home)
            ]

        def at_most_parents(number: int) -> list[list[Array]]:
            return [
                [-at_least(parents_home, at_home)] * (at_home > 0) + copies
                for at_home in range(decks - number + 1)
                for copies in _choose(parents, decks - number - at_home)
            ]

        for fewer, more in combinations(range(decks + 1), 2):
            for cards in at_least_cards(more):
                for few_parents in at_most_parents(fewer):
                    formula.add(*cards, *few_parents, at_least(spaces, more - fewer))
        formula.add(-spaces[np.arange(decks) >= self._most_in_spaces()[suits][..., None]])

        # The cards of two adjacent ranks never need more spaces than there are decks.
        by_rank = list(spaces.swapaxes(0, 1))
        pairs = [formula.sum_counts(by_rank[rank : rank + 2], decks) for rank in range(0, ranks, 2)]
        return formula.sum_counts(pairs, self._most)

    def _most_in_spaces(self) -> Array:
        """By suit and rank from the ace, how many copies can lie at the foot of a column."""
        game, rules = self.game, self.game.rules
        fills = [rules.decks * game.fills_spaces(rank + 1) for rank in range(rules.ranks)]
        most = np.tile(fills, (SUITS, 1))
        for run in game.runs:
            most[run.suit, run.high - 1] += run.move == NEVER
        return most


def _name(run: Run) -> str:
    pile = "the waste and stock" if run.pile == WASTE else f"t{run.pile + 1}"
    return f"{CARD_NAMES[run.suit * SUIT_STRIDE + run.high]} (card {run.row + 1} of {pile})"


def _times_of_cards(game: OrderGame) -> tuple[Array, Array]:
    """By suit, rank and copy, the first moves after which a card is placed and can be built on."""
    placed = np.full((SUITS, game.rules.ranks + 2, game.rules.decks), NEVER)
    parent = placed.copy()
    for run in game.runs:
        card = run.suit, run.high, run.copy
        placed[card] = run.uncovered_by if run.move == NEVER else run.move
        parent[card] = run.move if run.pile == WASTE else run.uncovered_by
    others = [(*divmod(card, SUIT_STRIDE), START) for card in game.home]
    others += [(r.suit, rank, r.uncovered_by) for r in game.runs for rank in range(r.low, r.high)]
    for suit, rank, time in others:
        copy = placed[suit, rank].tolist().index(NEVER)
        placed[suit, rank, copy] = parent[suit, rank, copy] = time
    return placed, parent


def _choose(literals: Array, number: int) -> list[list[Array]]:
    """Each way of choosing `number` of a card's copies."""
    return [list(copies) for copies in combinations(np.moveaxis(literals, -1, 0), number)]
