"""Strategies: the registry of built-in ones, users' own, and playing games with either."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
