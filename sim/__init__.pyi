from .errors import (
    IllegalMoveError as IllegalMoveError,
    InputError as InputError,
    StrategyError as StrategyError,
    UnreadableMoveError as UnreadableMoveError,
)
from .game import Game as Game
from .moves import Move as Move
from .position import Position as Position
from .reviewing.mistakes import Mistake as Mistake
from .reviewing.reviews import Luck as Luck, Review as Review, review as review
from .rules import Rules as Rules
from .solving.postmortems import Postmortem as Postmortem, postmortem as postmortem
from .solving.verdicts import Solution as Solution, solve as solve
from .strategies.hints import hint as hint
from .strategies.playing import play as play
from .strategies.strategy import Strategy as Strategy
from .view import View as View
