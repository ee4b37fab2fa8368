from ._codes import Move as Move
from ._errors import (
    IllegalMoveError as IllegalMoveError,
    InputError as InputError,
    StrategyError as StrategyError,
    UnreadableMoveError as UnreadableMoveError,
)
from ._game import Game as Game
from ._position import Position as Position
from ._rules import Rules as Rules
from ._solver import (
    Postmortem as Postmortem,
    Solution as Solution,
    postmortem as postmortem,
    solve as solve,
)
from ._strategies import Strategy as Strategy, play as play
from ._view import View as View
