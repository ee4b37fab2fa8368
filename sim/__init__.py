"""Cards, rules, positions, strategies and a solver for Forty Thieves, Spider and Crescent.

`__init__.pyi` lists the public names, each of which is imported when it is first used. The modules
are private.

>>> from sim import Position, Rules
>>> start = Position.deal(Rules.parse("robie"), 42)
>>> start.legal_moves()
[Move('draw')]
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
