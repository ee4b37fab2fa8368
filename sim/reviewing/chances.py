"""Correcting the network's judgements of a game by a few playouts from each of them.

The network follows the ups and downs of a game well, but may be too high or too low for many turns
together, above all under rules that it was not trained on. Playouts have no such bias, but a few
say little. So the true log odds are taken to be the network's plus an error, which is a Gaussian
process, and the error is estimated from all the game's playouts at once.
"""

import numpy as np

from sim.compile.record import Array

#: Standard deviations of the parts of the error, in log odds.
_FOR_THE_GAME, _FOR_A_STRETCH, _FOR_ONE_TURN = 0.6, 0.6, 0.2
_FOR_EACH_UNIT_OF_ODDS = 0.4
_STRETCH = 12  # turns
#: The networks are too cautious, so the error is expected to raise their odds by this share.
_EXPECTED_SLOPE = 0.3
_NEWTON_STEPS = 30


def chance(odds: Array | float) -> Array:
    return np.asarray((1 + np.tanh(np.divide(odds, 2))) / 2)


def corrected_odds(odds: Array, turns: Array, wins: Array, playouts: Array) -> Array:
    """The likeliest true log odds of positions, given the network's and each one's playouts."""
    apart = np.abs(np.subtract.outer(turns, turns))
    covariance = (
        _FOR_THE_GAME**2
        + _FOR_A_STRETCH**2 * np.exp(-apart / _STRETCH)
        + _FOR_ONE_TURN**2 * (apart == 0)
        + _FOR_EACH_UNIT_OF_ODDS**2 * np.outer(odds, odds)
    )
    expected, played = odds * (1 + _EXPECTED_SLOPE), playouts > 0
    links, error = covariance[:, played], np.zeros(len(odds))
    for _ in range(_NEWTON_STEPS):
        chances = chance(expected + error)[played]
        weights = playouts[played] * chances * (1 - chances)
        pulls = weights * error[played] + wins[played] - playouts[played] * chances
        system = np.eye(len(weights)) + weights[:, None] * links[played]
        # Whole steps could overshoot where the playouts and the network disagree widely.
        error += np.clip(links @ np.linalg.solve(system, pulls) - error, -0.5, 0.5)
    return np.asarray(expected + error)
