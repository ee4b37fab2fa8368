"""Studies: from a file or arguments to the ranges of seeds to play. See docs/studies.md."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
