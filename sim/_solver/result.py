"""What any of the solver's methods reports."""

from typing import NamedTuple

from sim._solver.order_game.formula import Formula


class SearchResult(NamedTuple):
    verdict: str
    steps: list[int]  # of a win, or else of the attempt that got most cards home
    positions: int
    conflicts: int = 0
    clauses: Formula | None = None  # the unsatisfiable clauses, if the SAT solver proved a loss
