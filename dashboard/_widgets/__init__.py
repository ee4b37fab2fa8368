"""What pages are made of: the address, menus, cached data, figures and text."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
