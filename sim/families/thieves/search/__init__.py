"""Best-first search, and the searches built on it for `planner` and `expert`.

`lookahead` and `rollouts` are never given the hidden cards. They share `frontier` and `steps` with
the solver, but pass those modules blanks or guesses in place of the hidden cards. Only `peeking`
reads any.
"""
