"""Where a lost game was lost, judged with every card known."""

from dataclasses import dataclass
from itertools import pairwise

from sim._codes import MAX_COLUMNS, STOCK, Move, move_kind, unpack_move
from sim._errors import InputError
from sim._game import Game
from sim._parsing import require_type
from sim._position import Position
from sim._solver.bracket import Bracket
from sim._solver.limits import DEFAULT_CONFLICTS, POSTMORTEM_BUDGET, Known, SearchLimits
from sim._solver.solving import Progress, require_progress

_FIRST_LOOK = 16  # a first pass with the budget divided by this narrows the search cheaply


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


def postmortem(
    game: Game,
    budget: int | str = POSTMORTEM_BUDGET,
    deep: bool = False,
    *,
    conflicts: int | str = DEFAULT_CONFLICTS,
    progress: Progress | None = None,
) -> Postmortem:
    """Examine a lost game. The other arguments are those of `solve`, for each position."""
    require_type(game, Game, "The game", "a Game, as play() and load_game() return")
    require_progress(progress)
    limits = SearchLimits.read(budget, deep, conflicts)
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
    bracket.narrow(SearchLimits(max(limits.budget // _FIRST_LOOK, 1)))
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
        fatal_kind=_kind(positions[won], fatal) if fatal else "stop" if won == end else None,
        saving_move=bracket.line[0] if fatal else None,
        winning_line=bracket.line,
        least_drawn_after=_cards_drawn(positions[lost:]),
        most_drawn_after=_cards_drawn(positions[won + 1 :]),
        positions=bracket.searched,
    )


def _kind(before: Position, move: Move) -> str:
    _, source, target = unpack_move(move._code)
    return move_kind(source, target, target < MAX_COLUMNS and not before._layout.tableau[target])


def _cards_drawn(positions: list[Position]) -> int:
    stocks = [int(position._board.height[STOCK]) for position in positions]
    return sum(max(before - after, 0) for before, after in pairwise(stocks))
