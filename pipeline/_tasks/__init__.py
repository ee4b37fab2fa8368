"""What the commands do: run, postmortem, import, export, solve --deals, tune, and the upkeep.

Each is a function that shows its progress and returns what was done.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
