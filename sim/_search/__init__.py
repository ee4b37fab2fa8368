"""The compiled searches.

`foresight` and `rollouts` serve the fair players, and are never given the hidden cards. They share
the score, the steps and the frontier with the solver, and hand those blanks or guesses instead.

The solver's `hunt` looks for wins, by any shortcut. `exhaust` and `floating` prove losses; they
prune only by the rules in `steps`, `relaxed` and `floating`, each of which carries its argument.
`sim._solver.scope` says for which rule options those arguments hold.
"""
