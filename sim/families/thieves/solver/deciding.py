"""Choosing among the solver's methods."""

from functools import cache, partial

from sim.errors import InputError
from sim.families.thieves.solver.quick import quick_search, try_cycling, try_floating, try_proof
from sim.families.thieves.solver.scope import is_proved_for
from sim.families.thieves.solver.turning import steps_to_moves, with_fewer_turns
from sim.family import Solver
from sim.position import Position
from sim.search.shortening import shortened
from sim.solving.limits import (
    DEEP_BUDGET_FACTOR,
    FIRST_LOOK,
    Progress,
    SearchLimits,
    SearchResult,
    watcher_for,
)
from sim.solving.verdicts import solve

_CYCLING_SPEED = 3  # how many times faster the cycling game looks at positions than the others


def decide(
    position: Position, limits: SearchLimits, progress: Progress | None = None
) -> SearchResult:
    """Run the quick search, and then the deep one if it is needed and asked for."""

    def quickly(budget: int) -> SearchResult:
        return quick_search(position, budget, watcher_for(progress, budget, "positions"))

    budget = max(limits.budget // FIRST_LOOK, 1) if limits.deep else limits.budget
    first = quickly(budget)
    if first.verdict != "unknown" or not limits.deep:
        return first
    if is_proved_for("order_game", position):
        deep = decide_by_clauses(position, limits.conflicts, progress)
        if deep.verdict == "unknown":
            deep = quickly(limits.budget)._replace(conflicts=deep.conflicts)
    else:
        deep = _search_further(position, DEEP_BUDGET_FACTOR * limits.budget, progress)
    # Only a verdict of the first search reports fewer positions than that search's budget.
    return deep._replace(
        steps=deep.steps if deep.verdict == "winnable" else first.steps,
        positions=max(first.positions, budget) + deep.positions,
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
    # Only deep searches load this.
    from sim.families.thieves.solver.order_game.search import order_search

    return order_search(position, conflicts, watcher_for(progress, conflicts, "SAT conflicts"))


def _search_further(position: Position, budget: int, progress: Progress | None) -> SearchResult:
    spent = 0
    if is_proved_for("cycling_game", position):
        size = _CYCLING_SPEED * budget
        lost, steps, spent = try_cycling(
            position, size, size, watcher_for(progress, size, "positions")
        )
        if lost or steps is not None:
            return SearchResult("unwinnable" if lost else "winnable", steps or [], spent)
    found = quick_search(position, budget, watcher_for(progress, budget, "positions"))
    return found._replace(positions=spent + found.positions)


@cache
def compile_solver(deep: bool) -> None:
    """Compile the kernels, or load them from the cache, by using each on a tiny game."""
    start = Position.deal("forty-thieves+decks=1+ranks=3+columns=5+depth=2", 0)
    solve(start, deep=False)
    for prover in (try_proof, try_floating, *[try_cycling] * deep):
        prover(start, 1, 1)
    if deep:
        from sim.families.thieves.solver.order_game.game import OrderGame
        from sim.families.thieves.solver.order_game.lemmas import new_counts
        from sim.families.thieves.solver.order_game.suit_search import SuitSearch

        decide_by_clauses(start, 1, None)
        search = SuitSearch(OrderGame.of(start))
        search.restart(1)
        search.place_anywhere(search.only((), ()), new_counts(), 0, ())


SOLVER = Solver(
    decide=decide,
    prove_in_clauses=prove_in_clauses,
    uses_clauses=partial(is_proved_for, "order_game"),
    steps_to_moves=steps_to_moves,
    shortened=partial(shortened, reordered=with_fewer_turns),
    compile=lambda rules, deep: compile_solver(deep),
)
