"""Errors that the caller can fix. Each message names the cause and the fix."""


class InputError(ValueError):
    """A rule set, strategy, seed, position or file that cannot be used as given."""


class UnreadableMoveError(InputError):
    """Text that is not a move in the notation."""


class IllegalMoveError(InputError):
    """A well-formed move that the position does not allow."""


class StrategyError(Exception):
    """A user's strategy that failed in play. The message says where and how."""
