"""Our SAT solver, against a library's that is given transitivity as clauses."""

import io
from collections import Counter

import numpy as np
from pysat.formula import CNF
from pysat.solvers import Cadical195

from sim.families.thieves.solver.order_game import sat
from sim.families.thieves.solver.order_game.clauses import FALSE, Formula, SatSolver


def formula_with_an_order(events, others):
    formula = Formula()
    formula.order = np.diag(np.full(events, FALSE, np.int32))
    a, b = np.triu_indices(events, 1)
    formula.order[a, b] = formula.new("", len(a))
    formula.order[b, a] = -formula.order[a, b]
    formula.new("", others)
    return formula


def add_random_clauses(formula, rng, count):
    """Some repeat a literal, or have both signs of one."""
    literals = rng.integers(2, formula.variables + 1, (3, count)) * rng.choice([-1, 1], (3, count))
    formula.add(*literals)


def written(formula):
    formula.write_dimacs(text := io.StringIO(), [])
    return CNF(from_string=text.getvalue()).clauses


def test_answers_agree_as_clauses_are_added_and_every_solution_is_one():
    rng, answers = np.random.default_rng(5), Counter()
    for _ in range(60):
        formula = formula_with_an_order(int(rng.integers(3, 14)), int(rng.integers(5, 60)))
        solver, result = SatSolver(formula), sat.SATISFIED
        while result != sat.UNSATISFIABLE:
            add_random_clauses(formula, rng, formula.variables // 2)
            assumed, clauses = int(rng.choice([0, formula.variables])), written(formula)
            while (result := solver.solve(7, assumed)) == sat.UNDECIDED:
                pass
            with Cadical195(bootstrap_with=clauses) as other:
                assert other.solve([assumed] * bool(assumed)) == (result == sat.SATISFIED)
                assert result != sat.UNSATISFIABLE or not other.solve()
            if result == sat.SATISFIED:
                truth = solver.truth()
                assert all(truth[clause].any() for clause in clauses)
            answers[result] += 1
    assert min(answers[sat.SATISFIED], answers[sat.UNSATISFIABLE]) > 50
    assert answers[sat.NOT_AS_ASSUMED]


def test_answers_agree_after_learnt_clauses_have_been_forgotten():
    rng, conflicts, answers = np.random.default_rng(6), [], set()
    for _ in range(8):
        formula = formula_with_an_order(3, 190)
        add_random_clauses(formula, rng, 815)
        result = (solver := SatSolver(formula)).solve(10**7)
        with Cadical195(bootstrap_with=written(formula)) as other:
            assert other.solve() == (result == sat.SATISFIED)
        conflicts.append(solver.conflicts)
        answers.add(result)
    assert (answers, max(conflicts) > 6000) == ({sat.SATISFIED, sat.UNSATISFIABLE}, True)
