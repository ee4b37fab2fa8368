"""Best-first search, and the searches built on it for `planner` and `expert`.

`lookahead` and `rollouts` are never given the hidden cards. They share `frontier` and `steps` with
the solver, but pass those modules blanks or guesses in place of the hidden cards. Only `peeking`
reads any.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
