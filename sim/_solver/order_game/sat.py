"""A thin wrapper around the SAT library."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pysat.solvers import Minisat22

from sim._compile import Array
from sim._solver.order_game.formula import Formula


class SatSolver:
    """A SAT solver for a growing formula. Each `solve` first reads the clauses that are new.

    On the order game MiniSat needs about as many conflicts as Glucose, CaDiCaL or Kissat, and takes
    a half to a quarter of their time for each conflict.
    """

    def __init__(self, formula: Formula) -> None:
        self._formula, self._blocks_read = formula, 0
        self._solver = Minisat22()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    @property
    def conflicts(self) -> int:
        return self._solver.accum_stats()["conflicts"]

    def solve(
        self, conflicts: int, assumed: Sequence[int], preferred: Sequence[int]
    ) -> bool | None:
        """Whether the formula and the `assumed` literals can all hold.

        This is None if it is still undecided after `conflicts` more conflicts. The `preferred`
        literals are tried first.
        """
        for clause in self._formula.clauses(self._blocks_read):
            self._solver.add_clause(clause)
        self._blocks_read = len(self._formula.blocks)
        self._solver.set_phases(preferred)
        self._solver.conf_budget(conflicts)
        # This way the library leaves Ctrl-C to Python, and lets other threads run.
        return self._solver.solve_limited(assumed, expect_interrupt=True)

    def truth(self) -> Array:
        """The last solution, as an array of truth values indexed by literal."""
        model = np.array(self._solver.get_model())
        truth = np.zeros(2 * self._formula.variables + 1, bool)
        truth[model] = True
        return truth
