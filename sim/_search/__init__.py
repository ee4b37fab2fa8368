"""Best-first search, and the two searches that fair players make with it.

`lookahead` and `rollouts` are never given the hidden cards. They share `frontier` and `steps` with
the solver, and pass those blanks or guesses in place of the hidden cards.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
