"""From an order that has been followed to the end, to the moves of a real game."""

from collections.abc import Iterator

from sim._codes import DRAW, HOME, SUIT_STRIDE, WASTE, move_from_code, pack_move
from sim._position import Position
from sim._solver.order_game.arrangement import (
    BASE,
    EMPTY_COLUMN,
    FOUNDATION,
    IN_SPACE,
    PLACE,
    WASTE_TOP,
)
from sim._solver.order_game.following import Attempt
from sim._solver.order_game.game import NEVER, START, OrderGame, Run
from sim._solver.order_game.rearranging import NO_PARENT
from sim._solver.order_game.suit_search import SuitSearch, base_of


def winning_moves(
    start: Position, game: OrderGame, search: SuitSearch, attempt: Attempt
) -> list[int]:
    """The codes of the moves that win. The engine checks each one."""
    table = _Table(start, game)
    movers = iter(attempt.order)
    # Arrangements are numbered as they are made, so sorting by number interleaves the suits' moves
    # in the right order.
    for _, suit, rank, source, target in sorted(_moves_of_suits(search, attempt)):
        first_move = source == WASTE_TOP or (
            source // PLACE == rank and source % PLACE // BASE != IN_SPACE
        )
        table.move(suit, rank, source, target, next(movers) if first_move else None)
    while not table.position.won:
        table.play(next(move for move in table.position.legal_moves() if move.target == "f")._code)
    return table.line


def _moves_of_suits(search: SuitSearch, attempt: Attempt) -> Iterator[tuple[int, ...]]:
    for suit, number in enumerate(attempt.ends):
        while number != NO_PARENT:
            parent, rank, source, target = search.pool.moves[number].tolist()
            if rank:
                yield number, suit, rank, source, target
            number = parent


class _Table:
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
