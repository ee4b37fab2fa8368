"""The compiled rules of play, written once for batches, `Position` and every strategy.

Compiled code checks no bounds. It is safe because every buffer is sized from the limits in
`sim._codes`, and because only valid boards and legal moves reach it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
