"""Studies, the store of games, and the `thieves` command.

`__init__.pyi` lists the public names, each of which is imported when it is first used. Modules with
a leading underscore are private.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
