"""What compiled code is built from: Numba's options and cache, records, bit sets, a heap and a
random generator. Nothing here knows about cards.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
