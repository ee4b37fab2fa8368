"""Playing an order of first moves for real, as far as it goes.

Each suit keeps a set of the arrangements that it could have reached. In a pause the suit *rests*:
it keeps only the arrangements that use fewest spaces, which leaves the most for the other suits. It
uses more spaces again only for its own next first move. This can miss a way to play the order, so
failing here proves nothing.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sim.cards import DRAW, HOME, SUIT_STRIDE, SUITS, WASTE, pack_move
from sim.compile.record import Array
from sim.families.thieves.solver.order_game.arrangements import (
    BASE,
    EMPTY_COLUMN,
    FOUNDATION,
    IN_SPACE,
    NO_PARENT,
    PLACE,
    WASTE_TOP,
)
from sim.families.thieves.solver.order_game.game import NEVER, START, OrderGame, Run
from sim.families.thieves.solver.order_game.suit_search import PoolFullError, SuitSearch, base_of
from sim.moves import move_from_code
from sim.position import Position

_NOT_RESTED = -1, 0


class Attempt(NamedTuple):
    order: list[int]
    made: int  # how many of its first moves were made
    #: By step and suit, up to the step that failed: the spaces at which the suit rested in the
    #: pause, and the most that the other suits and the hosts left to it.
    resting: Array
    allowed: Array
    ends: list[int]  # by suit, an arrangement after the last first move that was made


def follow_order(
    game: OrderGame, search: SuitSearch, order: list[int], limit: int, keep: Array
) -> Attempt:
    """Play as many of the order's first moves as possible.

    `keep` gives, by step and suit, how many spaces the suit may keep even if it needs fewer.
    """
    search.restart(limit)
    table = _Table(game, search)
    resting, allowed = np.zeros((2, len(order), SUITS), int)
    made = 0
    with suppress(PoolFullError):
        for step, move in enumerate(order):
            table.rest(keep[step].tolist())
            resting[step], allowed[step] = table.resting, list(map(table.allowed, range(SUITS)))
            if not table.make_first_move(move):
                break
            made += 1
    ends = [int(members[search.spaces(members).argmin()]) for members in table.sets]
    return Attempt(order, made, resting, allowed, ends)


class _Table:
    def __init__(self, game: OrderGame, search: SuitSearch) -> None:
        self._game, self._search = game, search
        self._uncovers = {run.uncovered_by: run for run in game.runs}
        showing = [run for run in game.runs if run.uncovered_by == START]
        self._free = game.rules.columns - sum(run.move != NEVER for run in showing)
        self.sets = [
            search.only(
                (card % SUIT_STRIDE for card in game.home if card // SUIT_STRIDE == suit),
                ((base_of(run), run.high, run.low) for run in showing if run.suit == suit),
            )
            for suit in range(SUITS)
        ]
        self.resting = [int(search.spaces(members)[0]) for members in self.sets]
        self._placed = Counter(game.home)
        self._finished = [0] * SUITS
        for run in showing:
            self._note_uncovered(run)
        # By suit, the spaces allowed and kept when it last came to rest.
        self._rested_with = [_NOT_RESTED] * SUITS
        self._last_to_move = 0

    def allowed(self, suit: int) -> int:
        return self._free - sum(self.resting) + self.resting[suit]

    def rest(self, keep: list[int]) -> None:
        """Let each suit give up the spaces that it can, until none can use another's."""
        before = None
        while before != self.resting:
            before = list(self.resting)
            for turn in range(SUITS):
                suit = (self._last_to_move + turn) % SUITS
                allowed, kept = self._rested_with[suit]
                if self.allowed(suit) > allowed or keep[suit] != kept:
                    self._rested_with[suit] = self.allowed(suit), keep[suit]
                    self._keep_fewest(suit, self._rearranged(suit), keep[suit])

    def make_first_move(self, move: int) -> bool:
        mover, search = self._game.movers[move], self._search
        suit = mover.suit
        moved = search.move(self._rearranged(suit, mover), self.allowed(suit), mover)
        if not len(moved):
            return False
        # The new arrangements differ in how many spaces they use, so this suit must rest first.
        self.sets[suit], self._last_to_move = search.best(moved), suit
        self._rested_with[suit] = _NOT_RESTED
        self._placed[suit * SUIT_STRIDE + mover.high] += 1
        if mover.pile != WASTE:
            run = self._uncovers[move]
            self.sets[run.suit] = search.uncover(self.sets[run.suit], run)
            self._rested_with[run.suit] = _NOT_RESTED
            self._free += run.move == NEVER
            self.resting[run.suit] += run.move == NEVER
            self._note_uncovered(run)
        return True

    def _note_uncovered(self, run: Run) -> None:
        for rank in range(run.low, run.high + (run.move == NEVER)):
            self._placed[run.suit * SUIT_STRIDE + rank] += 1

    def _rearranged(self, suit: int, mover: Run | None = None) -> Array:
        while self._placed[suit * SUIT_STRIDE + self._finished[suit] + 1] == self._game.rules.decks:
            self._finished[suit] += 1
        self._search.rules.finished = self._finished[suit]
        return self._search.rearrange(self.sets[suit], self.allowed(suit), mover)

    def _keep_fewest(self, suit: int, members: Array, keep: int) -> None:
        spaces = self._search.spaces(members)
        self.sets[suit] = self._search.best(members[spaces <= max(spaces.min(), keep)])
        self.resting[suit] = int(self._search.spaces(self.sets[suit]).max())


def real_line(
    start: Position, game: OrderGame, search: SuitSearch, attempt: Attempt, first_moves: int
) -> tuple[list[int], Position]:
    """The real moves that make so many of an attempt's first moves, and where they lead.

    If that is all the game's first moves, the line goes on to win. The engine checks each move.
    """
    table = _RealTable(start, game)
    movers = attempt.order[:first_moves][::-1]
    # Arrangements are numbered as they are made, so sorting by number interleaves the suits' moves
    # in the right order.
    for _, suit, rank, source, target in sorted(_moves_of_suits(search, attempt)):
        if not movers:
            break
        is_first = source == WASTE_TOP or (
            source // PLACE == rank and source % PLACE // BASE != IN_SPACE
        )
        table.move(suit, rank, source, target, movers.pop() if is_first else None)
    while first_moves == len(game.movers) and not table.position.won:
        table.play(next(move for move in table.position.legal_moves() if move.target == "f")._code)
    return table.line, table.position


def _moves_of_suits(search: SuitSearch, attempt: Attempt) -> Iterator[tuple[int, ...]]:
    for suit, number in enumerate(attempt.ends):
        while number != NO_PARENT:
            parent, rank, source, target = search.pool.moves[number].tolist()
            if rank:
                yield number, suit, rank, source, target
            number = parent


class _RealTable:
    """A real position, which knows the column that each place of an arrangement stands for."""

    def __init__(self, start: Position, game: OrderGame) -> None:
        self.position, self._game = start, game
        self.line: list[int] = []
        self._turned = game.turned
        self._hosts: dict[int, Run] = {}
        self._uncover(START)

    def play(self, move: int) -> None:
        self.position = self.position.play(move_from_code(move))
        self.line.append(move)

    def move(self, suit: int, rank: int, source: int, target: int, first_move: int | None) -> None:
        while source == WASTE_TOP and self._turned <= self._game.movers[first_move or 0].row:
            self.play(DRAW)
            self._turned += self._game.rules.draw
        piles = self._pile(suit, source), self._pile(suit, target)
        self.play(pack_move(suit * SUIT_STRIDE + rank, *piles))
        if first_move is not None:
            self._hosts.pop(piles[0], None)
            self._uncover(first_move)

    def _uncover(self, move: int) -> None:
        runs = (run for run in self._game.runs if run.uncovered_by == move and run.move != NEVER)
        self._hosts |= {run.pile: run for run in runs}

    def _pile(self, suit: int, place: int) -> int:
        if place in (FOUNDATION, WASTE_TOP):
            return HOME if place == FOUNDATION else WASTE
        places = [self._place(column) for column in range(self._game.rules.columns)]
        return places.index((None if place == EMPTY_COLUMN else suit, place))

    def _place(self, column: int) -> tuple[int | None, int]:
        cards, host = self.position._layout.tableau[column], self._hosts.get(column)
        if not cards:
            return None, EMPTY_COLUMN
        suit, high = divmod(cards[host.row if host else 0], SUIT_STRIDE)
        base = base_of(host) if host else IN_SPACE
        return suit, high * PLACE + base * BASE + cards[-1] % SUIT_STRIDE
