"""Narrowing down the move at which a game went from winnable to lost."""

from sim._codes import Move
from sim._game import positions_along
from sim._position import Position
from sim._solver.limits import Known, SearchLimits
from sim._solver.shortening.lines import shortened
from sim._solver.solving import Progress, decide, line_of

_MOST_GIVEN_UP = 2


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
                undecided = f"plies {self.won + 1} to {self.lost - 1} are undecided"
                self._progress(f"{undecided}; trying ply {ply} ({words})", share)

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
