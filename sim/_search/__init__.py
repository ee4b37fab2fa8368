"""Best-first search, and the two searches built on it for fair players, who see no hidden card.

`lookahead` and `rollouts` are never given the hidden cards. They share `frontier` and `steps` with
the solver, but pass those modules blanks or guesses in place of the hidden cards.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
