"""Studies, the store of games, the analyses, and all that the `thieves` command does.

The public names are those in `__init__.pyi`, and the analyses in `presentation/registry.py`. Each
is imported when it is first used. The modules are private.
"""

from importlib.util import find_spec
from typing import Any

import lazy_loader

_load, _, _NAMES = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in _NAMES or find_spec(f"{__name__}.{name}"):  # a module needs no registry
        return _load(name)
    from pipeline.presentation.registry import ANALYSES

    if name == "__all__":
        return sorted([*_NAMES, *ANALYSES])
    return ANALYSES[name].function if name in ANALYSES else _load(name)


def __dir__() -> list[str]:
    return __getattr__("__all__")
