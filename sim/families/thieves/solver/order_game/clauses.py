"""Clauses, and the SAT solver that is given them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Self, TextIO

import numpy as np
from pysat.solvers import Minisat22

from sim.compile.record import Array

TRUE, FALSE = 1, -1


# Clauses for a SAT solver, written many at a time as NumPy arrays of literals.
#
# A literal is a variable's number, negated for "not". A *count* is a number in unary: a row of
# literals in which the k-th, counting from 1, must be true if the number is at least k. It may also
# be true when the number is smaller. Past the end of the row, `at_least` gives FALSE.


class Formula:
    def __init__(self) -> None:
        self.variables = self.size = 1
        self.blocks: list[Array] = [np.array([[TRUE]], np.int32)]  # each row is a clause

    def new(self, *shape: int) -> Array:
        """An array of fresh variables."""
        first, self.variables = self.variables + 1, self.variables + int(np.prod(shape))
        return np.arange(first, self.variables + 1, dtype=np.int32).reshape(shape)

    def add(self, *literals: Array | int) -> None:
        """Say that at least one literal is true. Arrays give one clause for each element."""
        rows = np.stack(np.broadcast_arrays(*literals), axis=-1).reshape(-1, len(literals))
        self.blocks.append(rows[(rows != TRUE).all(axis=1)].astype(np.int32))
        self.size += len(self.blocks[-1])

    def add_counts(self, first: Array, second: Array, most: int) -> Array:
        """A count of at least min(first + second, most)."""
        size = min(first.shape[-1] + second.shape[-1], most)
        total = self.new(*first.shape[:-1], size)
        for i, j in product(range(first.shape[-1] + 1), range(second.shape[-1] + 1)):
            if 0 < i + j <= size:
                self.add(-at_least(first, i), -at_least(second, j), at_least(total, i + j))
        return total

    def sum_counts(self, counts: list[Array], most: int) -> Array:
        """Like `add_counts` for any number of counts, added up as a balanced tree."""
        if len(counts) <= 2:
            return reduce(lambda first, second: self.add_counts(first, second, most), counts)
        half = len(counts) // 2
        halves = self.sum_counts(counts[:half], most), self.sum_counts(counts[half:], most)
        return self.add_counts(*halves, most)

    def limit_sum(self, first: Array, second: Array, most: int) -> None:
        """Say that two counts add up to no more than `most`."""
        for number in range(second.shape[-1] + 1):
            self.add(-at_least(second, number), -at_least(first, most + 1 - number))

    def clauses(self, first_block: int = 0) -> Iterator[list[int]]:
        for block in self.blocks[first_block:]:
            yield from block.tolist()

    def write_dimacs(self, file: TextIO, comments: Iterable[str]) -> None:
        file.writelines(f"c {comment}\n" for comment in comments)
        file.write(f"p cnf {self.variables} {self.size}\n")
        file.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in self.clauses())


def at_least(count: Array, number: int) -> Array:
    """For each count in an array, the literal that says that it is at least `number`."""
    if 0 < number <= count.shape[-1]:
        return count[..., number - 1]
    return np.full(count.shape[:-1], TRUE if number <= 0 else FALSE, np.int32)


# A thin wrapper around the SAT library.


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
