"""The order game, which keeps of a position only the order in which its cards first move.

It is for columns that build in suit, with no redeal or refill to come. These terms are used
throughout this package:

- A card is *placed* once it lies on a foundation, on its parent or at the foot of a column, with
  nothing but placed cards on it. Every other card becomes placed by its *first move*.
- A *host* is the top card of a column that is not placed yet. Its children may be built on it.
- A suit *uses a space* for each column that holds only placed cards of that suit.
- The *pause* before a first move is the time since the previous one. In a pause, only placed cards
  move and only the stock is turned.

A game is won once every card is placed, since the lowest card that is not home can then go home.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sim.cards import SUIT_STRIDE, WASTE
from sim.formats.layout import Cards, foundation_cards
from sim.position import Position
from sim.rules import Rules

#: First moves are numbered from 0. These stand for a time before all of them, and after all.
START, NEVER = -1, -2


class Run(NamedTuple):
    """Cards that come into play together: a built run in a column, or one stock or waste card."""

    suit: int
    high: int  # the rank of the card underneath
    low: int
    copy: int  # a number that tells the highest card apart from its twins
    pile: int  # a column, or WASTE for both the waste and the stock
    row: int  # of the highest card in that pile
    #: The first move that uncovers a column's run. From then on, its lower cards are placed.
    uncovered_by: int
    #: The first move of the highest card, or NEVER if that lies at the foot of its column.
    move: int


@dataclass(frozen=True)
class OrderGame:
    rules: Rules
    runs: list[Run]
    #: By first move, the run whose highest card makes it. Stock and waste cards come last, in the
    #: order in which they are turned.
    movers: list[Run]
    #: Lists of first moves that can only be made in the order given.
    sequences: list[list[int]]
    turned: int  # how many cards start in the waste
    home: Cards  # every card that starts on a foundation

    @classmethod
    def of(cls, position: Position) -> "OrderGame":
        layout = position._layout
        runs: list[Run] = []
        movers: list[Run] = []
        copies: Counter[int] = Counter()

        def add(cards: Cards, pile: int, row: int, uncovered_by: int) -> int:
            move = len(movers) if row or pile == WASTE else NEVER
            suit, high = divmod(cards[0], SUIT_STRIDE)
            low = high - len(cards) + 1
            runs.append(Run(suit, high, low, copies[cards[0]], pile, row, uncovered_by, move))
            copies[cards[0]] += 1
            if move != NEVER:
                movers.append(runs[-1])
            return move

        sequences = []
        for column, cards in enumerate(layout.tableau):
            moves = [START]
            for row, run in _runs_from_the_top(cards, layout.face_down[column]):
                moves.append(add(run, column, row, moves[-1]))
            sequences.append(moves[1:-1])
        talon = [add((c,), WASTE, row, NEVER) for row, c in enumerate(layout.waste + layout.stock)]
        turned, draw = len(layout.waste), position.rules.draw
        sequences.append(talon[:turned][::-1])
        sequences += [talon[row : row + draw][::-1] for row in range(turned, len(talon), draw)]
        home = tuple(card for top in layout.foundations for card in foundation_cards(top))
        return cls(position.rules, runs, movers, sequences, turned, home)

    def fills_spaces(self, rank: int) -> bool:
        """Whether an empty column takes a card of this rank."""
        spaces = self.rules.spaces
        return rank == self.rules.ranks if spaces == "king" else spaces != "none"


def _runs_from_the_top(cards: Cards, face_down: int) -> Iterator[tuple[int, Cards]]:
    end = len(cards)
    for row in reversed(range(end)):
        if row <= face_down or cards[row - 1] != cards[row] + 1:
            yield row, cards[row:end]
            end = row
