"""The solver, which sees every card.

`solving` chooses among the methods, and `postmortems` applies them along a lost game.

- `quick` looks for a win with `beam_search`, which may miss one. It proves losses with
  `complete_search` and the relaxed games `relaxed` and `floating`.
- `order_game` decides full deals with a SAT solver.
- `cycling_game` decides one-pack games whose stock is turned again and again, such as Klondike.
- `scope` says for which rule options each proof holds, and `shortening` makes a win short.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
