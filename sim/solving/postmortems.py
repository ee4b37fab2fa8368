"""Where a lost game was lost, judged with every card known."""

from dataclasses import dataclass
from itertools import pairwise

from sim.errors import InputError
from sim.game import Game, kind_of, positions_along, require_game
from sim.moves import Move
from sim.position import Position
from sim.solving.limits import POSTMORTEM_BUDGET, Known, Progress, SearchLimits
from sim.solving.verdicts import decide, line_of, require_progress, shortened

_MOST_GIVEN_UP = 2
_FIRST_PASS_DIVISOR = 16  # a first pass with the budget divided by this narrows the search cheaply


class Bracket:
    """The latest ply known to be winnable, `won`, and the earliest known to be lost, `lost`.

    A game goes from winnable to lost at most once. So a win at one ply decides all the earlier
    plies, and a loss decides all the later ones.
    """

    def __init__(
        self, start: Position, moves: list[Move], known: Known, progress: Progress | None
    ) -> None:
        self._moves, self._progress = moves, progress
        self.positions = positions_along(start, moves)
        self.won = -1
        self.lost = len(self.positions) if known.lost_ply is None else known.lost_ply
        self.line: list[Move] = []
        self.searched = 0
        if known.winnable_ply is not None:
            line = shortened(self.positions[known.winnable_ply], map(Move, known.winning_line))
            self._note_win(known.winnable_ply, line)

    def settle_the_deal(self, limits: SearchLimits) -> bool:
        """Decide ply 0, if that is still open, and say whether it is known now."""
        return self.won >= 0 or self.lost == 0 or self._decide(0, limits)

    def narrow(self, limits: SearchLimits) -> None:
        """Bisect for the last winnable ply, and then for the first lost one.

        After an unknown verdict, the first bisection tries earlier plies and the second later ones.
        """
        unknown: set[int] = set()
        for seeking_win in (True, False):
            low, high = self.won, self.lost
            while high - low > 1:
                ply = (low + high) // 2
                if ply in unknown or not self._decide(ply, limits):
                    unknown.add(ply)
                    low, high = (low, ply) if seeking_win else (ply, high)
                low, high = max(low, self.won), min(high, self.lost)
                if low >= high:  # a new verdict has also decided a ply that was unknown
                    low, high = self.won, self.lost

    def narrow_deeply(self, limits: SearchLimits) -> None:
        """Bisect. After an unknown verdict, try later in the game, where positions are easier.

        A deep search that gives up has taken a long time, so this soon stops trying.
        """
        low, gave_up = self.won, 0
        while self.lost - low > 1 and gave_up < _MOST_GIVEN_UP:
            ply = (low + self.lost) // 2
            if not self._decide(ply, limits):
                low, gave_up = ply, gave_up + 1
            low = max(low, self.won) if low < self.lost else self.won

    def _decide(self, ply: int, limits: SearchLimits) -> bool:
        def report(words: str, share: float) -> None:
            if self._progress:
                undecided = f"moves {self.won + 1} to {self.lost - 1} are undecided"
                self._progress(f"{undecided}; trying move {ply} ({words})", share)

        found = decide(self.positions[ply], limits, report)
        self.searched += found.positions
        if found.verdict == "unwinnable":
            self.lost = ply
        elif found.verdict == "winnable":
            self._note_win(ply, line_of(self.positions[ply], found))
        return found.verdict != "unknown"

    def _note_win(self, ply: int, line: list[Move]) -> None:
        self.won, self.line = ply, line
        # The game stayed winnable for as long as its moves matched the winning line.
        while self.line and self.line[:1] == self._moves[self.won : self.won + 1]:
            self.won, self.line = self.won + 1, self.line[1:]


@dataclass(frozen=True)
class Postmortem:
    """The last ply at which a game was proved winnable, and the first at which it was proved lost.

    Either is None if there is no such proof. Every position up to `last_winnable_ply` could be won,
    and none from `first_lost_ply` on.
    """

    last_winnable_ply: int | None
    first_lost_ply: int | None
    #: The move between those two, if they are adjacent.
    fatal_move: Move | None
    #: A kind of move, such as `draw`, `home` or `build`; or `stop` if the end was winnable.
    fatal_kind: str | None
    #: What wins in place of the fatal move.
    saving_move: Move | None
    #: A win from the last winnable position, which starts with the saving move if there is one.
    winning_line: list[Move]
    #: Bounds on how many more cards the game drew once it was lost.
    least_drawn_after: int
    most_drawn_after: int
    positions: int  # how many the solver looked at


def postmortem(
    game: Game,
    budget: int | str | None = None,
    deep: bool | None = None,
    *,
    conflicts: int | str | None = None,
    progress: Progress | None = None,
) -> Postmortem:
    """Examine a lost game. The other arguments are those of `solve`, for each position."""
    require_game(game)
    require_progress(progress)
    limits = SearchLimits.read(budget, deep, conflicts, POSTMORTEM_BUDGET)
    return examine_line(game.start, list(map(Move, game.moves)), limits, Known(), progress)


def examine_line(
    start: Position,
    moves: list[Move],
    limits: SearchLimits,
    known: Known,
    progress: Progress | None,
) -> Postmortem:
    bracket = Bracket(start, moves, known, progress)
    if bracket.positions[-1].won:
        raise InputError("That game was won, so it has no post-mortem. Choose a lost one.")
    bracket.narrow(SearchLimits(max(limits.budget // _FIRST_PASS_DIVISOR, 1)))
    if limits.deep and bracket.settle_the_deal(limits):
        bracket.narrow_deeply(limits)
    bracket.narrow(SearchLimits(limits.budget))
    won, lost, positions = bracket.won, bracket.lost, bracket.positions
    end = len(moves)
    fatal = moves[won] if 0 <= won == lost - 1 < end else None
    return Postmortem(
        last_winnable_ply=won if won >= 0 else None,
        first_lost_ply=lost if lost <= end else None,
        fatal_move=fatal,
        fatal_kind=kind_of(positions[won], fatal) if fatal or won == end else None,
        saving_move=bracket.line[0] if fatal else None,
        winning_line=bracket.line,
        least_drawn_after=_cards_drawn(positions[lost:]),
        most_drawn_after=_cards_drawn(positions[won + 1 :]),
        positions=bracket.searched,
    )


def _cards_drawn(positions: list[Position]) -> int:
    stocks = [sum(p.face_down for p in at._piles if p.lies == "face-down") for at in positions]
    return sum(max(before - after, 0) for before, after in pairwise(stocks))
