"""Studies, the store of games, and the `thieves` command.

The names in `__all__` are the public interface; modules with a leading underscore are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline._errors import StoreError

if TYPE_CHECKING:
    from pipeline._analyses.compare import compare
    from pipeline._analyses.win_rates import win_rates
    from pipeline._analyses.winnability import winnability
    from pipeline._store.games import load_game
    from pipeline._store.views import connect

__all__ = ["StoreError", "compare", "connect", "load_game", "win_rates", "winnability"]

# Imported on first use, so that `thieves --help` waits for neither DuckDB nor Polars.
_MODULES = {
    "compare": "pipeline._analyses.compare",
    "connect": "pipeline._store.views",
    "load_game": "pipeline._store.games",
    "win_rates": "pipeline._analyses.win_rates",
    "winnability": "pipeline._analyses.winnability",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
