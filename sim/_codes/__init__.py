"""The numbers and names that stand for cards, piles, moves and causes of loss."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
