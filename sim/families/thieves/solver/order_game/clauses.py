"""Clauses, written many at a time as NumPy arrays of literals, and their solving.

A literal is a variable's number, negated for "not". A *count* is a number in unary: a row of
literals in which the k-th, counting from 1, must be true if the number is at least k. It may also
be true when the number is smaller. Past the end of the row, `at_least` gives FALSE.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import pairwise, product
from math import prod
from typing import TextIO

import numpy as np

from sim.compile.record import Array
from sim.families.thieves.solver.order_game import sat

TRUE, FALSE = 1, -1
#: What an array of variables says, or a function that says it for each of them.
Meaning = str | Callable[[int], str]


class Formula:
    def __init__(self) -> None:
        self.variables = self.size = 1
        self.blocks: list[Array] = [np.array([[TRUE]], np.int32)]  # each row is a clause
        #: A transitive order, as `sat.new_solver` takes it. It has no clauses in `blocks`.
        self.order: Array = np.zeros((0, 0), np.int32)
        self.notes: list[str] = []
        self._meanings: list[tuple[int, tuple[int, ...], Meaning]] = [(TRUE, (), "always true")]
        self._sections = [(0, "variable 1 is true")]

    def begin(self, section: str) -> None:
        """Say what the clauses that follow are."""
        if section != self._sections[-1][1]:
            self._sections.append((self.size, section))

    def new(self, meaning: Meaning, *shape: int) -> Array:
        """An array of fresh variables."""
        first, self.variables = self.variables + 1, self.variables + prod(shape)
        self._meanings.append((first, shape, meaning))
        return np.arange(first, self.variables + 1, dtype=np.int32).reshape(shape)

    def add(self, *literals: Array | int) -> None:
        """Say that at least one literal is true. Arrays give one clause for each element."""
        rows = np.stack(np.broadcast_arrays(*literals), axis=-1).reshape(-1, len(literals))
        self.blocks.append(rows[(rows != TRUE).all(axis=1)].astype(np.int32))
        self.size += len(self.blocks[-1])

    def add_counts(self, first: Array, second: Array, most: int) -> Array:
        """A count of at least min(first + second, most)."""
        size = min(first.shape[-1] + second.shape[-1], most)
        total = self.new(
            "by first move and number, a sum of counts is that large", *first.shape[:-1], size
        )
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

    def write_dimacs(self, file: TextIO, comments: Iterable[str]) -> int:
        """Returns the number of clauses."""
        transitivity = self._transitivity()
        size = self.size + len(transitivity)
        sections = [*self._sections, (self.size, "the order is transitive"), (size, "")]
        lines = [*comments, *self.notes, *self._describe_variables()]
        lines += (
            f"clauses {start + 1} to {stop}: {section}"
            for (start, section), (stop, _) in pairwise(sections)
            if stop > start
        )
        file.writelines(f"c {line}\n" for line in lines)
        file.write(f"p cnf {self.variables} {size}\n")
        for block in (*self.blocks, transitivity):
            file.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in block.tolist())
        return size

    def _transitivity(self) -> Array:
        """No three events form a cycle."""
        index, order = np.arange(len(self.order)), self.order
        is_first = (index[:, None, None] < index[:, None]) & (index[:, None, None] < index)
        a, b, c = np.nonzero(is_first & (index[:, None] != index))
        rows = np.stack([order[a, b], order[b, c], order[c, a]], axis=-1)
        return rows[((rows != 0) & (rows != TRUE)).all(axis=1)]

    def _describe_variables(self) -> Iterator[str]:
        for first, shape, meaning in self._meanings:
            if callable(meaning):
                yield from (f"variable {first + n}: {meaning(n)}" for n in range(prod(shape)))
            elif not shape:
                yield f"variable {first}: {meaning}"
            elif prod(shape):
                sizes = " x ".join(map(str, shape))
                yield f"variables {first} to {first + prod(shape) - 1} ({sizes}): {meaning}"


def at_least(count: Array, number: int) -> Array:
    """For each count in an array, the literal that says that it is at least `number`."""
    if 0 < number <= count.shape[-1]:
        return count[..., number - 1]
    return np.full(count.shape[:-1], TRUE if number <= 0 else FALSE, np.int32)


class SatSolver:
    """Solves a growing formula. Each `solve` first reads the clauses that are new."""

    def __init__(self, formula: Formula) -> None:
        self._formula, self._blocks_read = formula, 0
        self._solver = sat.new_solver(formula.order)
        #: The literals to try first, at each `solve`.
        self.preferred: Array = np.zeros(0, int)

    @property
    def conflicts(self) -> int:
        return int(self._solver.conflicts)

    def solve(self, conflicts: int, assumed: int = 0) -> int:
        """One of the results of `sat.search`."""
        formula, solver = self._formula, self._solver
        if formula.variables >= sat.MAX_VARIABLES:
            return sat.FULL
        for block in formula.blocks[self._blocks_read :]:
            sat.add_clauses(solver, formula.variables, block)
        self._blocks_read = len(formula.blocks)
        solver.phases[np.abs(self.preferred)] = self.preferred > 0
        return sat.search(solver, conflicts, assumed)

    def truth(self) -> Array:
        """The last solution, as an array of truth values indexed by literal."""
        values = self._solver.values[: 2 * self._formula.variables + 1 : 2] > 0
        return np.concatenate([values, ~values[:0:-1]])
