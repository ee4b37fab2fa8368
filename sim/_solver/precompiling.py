"""Compiling the solver's kernels ahead of use, so that several workers need not each do it."""

from functools import cache

from sim._position import Position
from sim._solver.order_game.game import OrderGame
from sim._solver.order_game.lemmas import new_counts
from sim._solver.order_game.suit_search import SuitSearch
from sim._solver.proofs import try_cycling, try_floating, try_proof
from sim._solver.solving import decide_by_clauses, solve


@cache
def compile_solver(deep: bool) -> None:
    """Compile the kernels, or load them from the cache, by using each on a tiny game."""
    start = Position.deal("forty-thieves+decks=1+ranks=3+columns=5+depth=2", 0)
    solve(start)
    for prover in (try_proof, try_floating, *[try_cycling] * deep):
        prover(start, 1, 1)
    if deep:
        decide_by_clauses(start, 1, None)
        search = SuitSearch(OrderGame.of(start))
        search.restart(1)
        search.place_anywhere(search.only((), ()), new_counts(), 0, ())
