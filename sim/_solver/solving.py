"""Whether a position can be won, with every card known."""

from collections.abc import Callable
from dataclasses import dataclass

from sim._codes import Move, move_from_code
from sim._errors import InputError
from sim._parsing import quoted
from sim._position import Position, require_position
from sim._solver.limits import DEEP_BUDGET_FACTOR, DEFAULT_BUDGET, DEFAULT_CONFLICTS, SearchLimits
from sim._solver.proofs import try_cycling
from sim._solver.quick import quick_search
from sim._solver.result import SearchResult
from sim._solver.scope import is_proved_for
from sim._solver.shortening.lines import shortened, steps_to_moves
from sim._solver.watching import Watcher

#: A progress callback is given a few words on the search under way, and the share of that search's
#: limit that is spent. It is called about once a second or more often, and may raise an exception
#: to stop the work.
Progress = Callable[[str, float], None]

_CYCLING_SPEED = 3  # how many times faster the cycling game looks at positions than the others


@dataclass(frozen=True)
class Solution:
    """`winnable` with the moves of a win; `unwinnable`, which is proved; or else `unknown`."""

    verdict: str
    moves: list[Move]
    positions: int  # how many were looked at
    conflicts: int = 0  # how many the SAT solver met


def solve(
    position: Position,
    budget: int | str = DEFAULT_BUDGET,
    deep: bool = False,
    *,
    conflicts: int | str = DEFAULT_CONFLICTS,
    progress: Progress | None = None,
) -> Solution:
    """Decide whether a position can be won.

    The quick search looks at up to about `budget` positions, in under 1 GB, and gives the same
    result on any machine.

    With `deep`, the solver goes on if that gives no verdict. It uses a SAT solver for up to
    `conflicts` conflicts where the rules allow it, and elsewhere a much larger budget.

    >>> solve(Position.deal("robie", 1)).verdict
    'winnable'
    """
    require_position(position)
    require_progress(progress)
    return solution_of(
        position, decide(position, SearchLimits.read(budget, deep, conflicts), progress)
    )


def require_progress(value: object) -> None:
    if value is not None and not callable(value):
        raise InputError(f"progress must be a function of (words, share), not {quoted(value)}.")


def decide(
    position: Position, limits: SearchLimits, progress: Progress | None = None
) -> SearchResult:
    """Run the quick search, and then the deep one if it is needed and asked for.

    Only a verdict of the quick search reports fewer positions than the budget.
    """
    budget = limits.budget
    quick = quick_search(position, budget, _watcher(progress, budget, "positions"))
    if quick.verdict != "unknown" or not limits.deep:
        return quick
    if is_proved_for("order_game", position):
        deep = decide_by_clauses(position, limits.conflicts, progress)
    else:
        deep = _search_further(position, DEEP_BUDGET_FACTOR * budget, progress)
    return deep._replace(
        steps=deep.steps if deep.verdict == "winnable" else quick.steps,
        positions=max(quick.positions, budget) + deep.positions,
    )


def prove_in_clauses(
    position: Position, limits: SearchLimits, progress: Progress | None
) -> SearchResult:
    """Like a deep `decide`, but a loss that is proved by other means is proved again by clauses."""
    if not is_proved_for("order_game", position):
        raise InputError(
            "Clauses can prove a loss only where columns build in suit and no redeal or refill is "
            f"to come, which is not so in this position of {position.rules}."
        )
    found = decide(position, limits._replace(deep=True), progress)
    if found.verdict != "unwinnable" or found.clauses:
        return found
    again = decide_by_clauses(position, limits.conflicts, progress)
    return found._replace(conflicts=again.conflicts, clauses=again.clauses)


def decide_by_clauses(
    position: Position, conflicts: int, progress: Progress | None
) -> SearchResult:
    from sim._solver.order_game.search import order_search  # only deep searches load this

    return order_search(position, conflicts, _watcher(progress, conflicts, "SAT conflicts"))


def solution_of(position: Position, result: SearchResult) -> Solution:
    moves = line_of(position, result) if result.verdict == "winnable" else []
    return Solution(result.verdict, moves, result.positions, result.conflicts)


def line_of(position: Position, result: SearchResult) -> list[Move]:
    """A result's steps as ordinary moves."""
    moves = list(map(move_from_code, steps_to_moves(position, result.steps)))
    return shortened(position, moves) if result.verdict == "winnable" else moves


def _search_further(position: Position, budget: int, progress: Progress | None) -> SearchResult:
    spent = 0
    if is_proved_for("cycling_game", position):
        size = _CYCLING_SPEED * budget
        lost, steps, spent = try_cycling(
            position, size, size, _watcher(progress, size, "positions")
        )
        if lost or steps is not None:
            return SearchResult("unwinnable" if lost else "winnable", steps or [], spent)
    found = quick_search(position, budget, _watcher(progress, budget, "positions"))
    return found._replace(positions=spent + found.positions)


def _watcher(progress: Progress | None, limit: int, unit: str) -> Watcher:
    def watch(done: int) -> None:
        if progress:
            progress(f"{done:,} of at most {limit:,} {unit}", min(done / limit, 1))

    return watch
