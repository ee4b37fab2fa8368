"""Studies, the store of games, the analyses, and all that the `thieves` command does.

The public names are those in `__init__.pyi`, and the analyses in `presentation/registry.py`. Each
is imported when it is first used. The modules are private.
"""

from typing import Any

import lazy_loader

from pipeline.presentation.registry import ANALYSES as _ANALYSES

_load, _, _NAMES = lazy_loader.attach_stub(__name__, __file__)

__all__ = sorted([*_NAMES, *_ANALYSES])


def __getattr__(name: str) -> Any:
    return _ANALYSES[name].function if name in _ANALYSES else _load(name)


def __dir__() -> list[str]:
    return __all__
