"""Where a lost game was lost, judged with every card known."""

from dataclasses import dataclass
from itertools import pairwise

from sim._built_ins import POSTMORTEM_BUDGET
from sim._codes import STOCK
from sim._errors import InputError
from sim._game import Game, positions_along
from sim._notation import Move
from sim._position import Position
from sim._solver import solve
from sim._spelling import read_count

_FIRST_LOOK = 16  # a first pass with this part of the budget narrows the search cheaply


@dataclass(frozen=True)
class Postmortem:
    """Both plies are proved, and either is None if no position could be.

    Every position up to the first could be won, and none from the second on.
    """

    last_winnable_ply: int | None
    first_lost_ply: int | None
    #: The move between those two, if they are adjacent.
    fatal_move: Move | None
    #: `draw`, `redeal`, `home`, `take-back`, `build` or `space`; `stop` if the end was winnable.
    fatal_kind: str | None
    #: What wins in place of the fatal move.
    saving_move: Move | None
    #: A win from the last winnable position, which starts with the saving move if there is one.
    winning_line: list[Move]
    #: Bounds on how many more cards the game drew once it was lost.
    least_drawn_after: int
    most_drawn_after: int
    positions: int  # how many the solver looked at


def postmortem(game: Game, budget: int | str = POSTMORTEM_BUDGET) -> Postmortem:
    """Examine a lost game, giving the solver `budget` for each position that it is asked about."""
    return examine_line(game.start, game.moves, read_count(budget, "The budget"))


def examine_line(start: Position, moves: list[Move], budget: int) -> Postmortem:
    bracket = _Bracket(start, moves)
    if bracket.positions[-1].won:
        raise InputError("That game was won, so it has no post-mortem. Choose a lost one.")
    for allowance in (max(budget // _FIRST_LOOK, 1), budget):
        bracket.narrow(allowance)
    won, lost, positions = bracket.won, bracket.lost, bracket.positions
    end = len(moves)
    fatal = moves[won] if 0 <= won == lost - 1 < end else None
    return Postmortem(
        last_winnable_ply=won if won >= 0 else None,
        first_lost_ply=lost if lost <= end else None,
        fatal_move=fatal,
        fatal_kind=_kind(positions[won], fatal) if fatal else "stop" if won == end else None,
        saving_move=bracket.line[0] if fatal else None,
        winning_line=bracket.line,
        least_drawn_after=_cards_drawn(positions[lost:]),
        most_drawn_after=_cards_drawn(positions[won + 1 :]),
        positions=bracket.searched,
    )


class _Bracket:
    """A game goes from winnable to lost at most once, so a verdict covers one side of its ply."""

    def __init__(self, start: Position, moves: list[Move]) -> None:
        self._moves, self.positions = moves, positions_along(start, moves)
        self.won, self.lost = -1, len(self.positions)
        self.line: list[Move] = []
        self.searched = 0

    def narrow(self, budget: int) -> None:
        """Bisect for the last win, then for the first loss. Each backs away from an unknown."""
        unknown: set[int] = set()
        for seeking_win in (True, False):
            low, high = self.won, self.lost
            while high - low > 1:
                ply = (low + high) // 2
                if ply in unknown or not self._decide(ply, budget):
                    unknown.add(ply)
                    low, high = (low, ply) if seeking_win else (ply, high)
                low, high = max(low, self.won), min(high, self.lost)
                if low >= high:  # a verdict reached past a position that was unknown
                    low, high = self.won, self.lost

    def _decide(self, ply: int, budget: int) -> bool:
        solution = solve(self.positions[ply], budget)
        self.searched += solution.positions
        if solution.verdict == "unwinnable":
            self.lost = ply
        elif solution.verdict == "winnable":
            self.won, self.line = ply, solution.moves
            while self.line[:1] == self._moves[self.won : self.won + 1]:  # the game went that way
                self.won, self.line = self.won + 1, self.line[1:]
        return solution.verdict != "unknown"


def _kind(before: Position, move: Move) -> str:
    if move.card is None:
        return str(move)
    if "f" in (move.source, move.target):
        return "home" if move.target == "f" else "take-back"
    return "build" if before._layout.tableau[int(move.target[1:]) - 1] else "space"


def _cards_drawn(positions: list[Position]) -> int:
    stocks = [int(position._board.height[STOCK]) for position in positions]
    return sum(max(before - after, 0) for before, after in pairwise(stocks))
