"""Cards, rules, positions, strategies and a solver for Forty Thieves and its family.

The names in `__all__` are the public interface; modules with a leading underscore are private.

>>> from sim import Position, Rules
>>> start = Position.deal(Rules.parse("robie"), 42)
>>> start.legal_moves()
[Move('draw')]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sim._errors import IllegalMoveError, InputError, StrategyError, UnreadableMoveError
from sim._notation import Move
from sim._rules import Rules
from sim._strategy import Strategy

if TYPE_CHECKING:
    from sim._game import Game, play
    from sim._position import Position
    from sim._solver.postmortems import Postmortem, postmortem
    from sim._solver.solving import Solution, solve
    from sim._view import View

__all__ = [
    "Game",
    "IllegalMoveError",
    "InputError",
    "Move",
    "Position",
    "Postmortem",
    "Rules",
    "Solution",
    "Strategy",
    "StrategyError",
    "UnreadableMoveError",
    "View",
    "play",
    "postmortem",
    "solve",
]

# These need Numba, whose import would slow every command that only reads rules or a store.
_COMPILED = {
    "Game": "sim._game",
    "play": "sim._game",
    "Position": "sim._position",
    "Postmortem": "sim._solver.postmortems",
    "postmortem": "sim._solver.postmortems",
    "Solution": "sim._solver.solving",
    "solve": "sim._solver.solving",
    "View": "sim._view",
}


def __getattr__(name: str) -> Any:
    if name not in _COMPILED:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(_COMPILED[name]), name)


def __dir__() -> list[str]:
    return __all__
