"""How hard a deal is for a player who cannot see the hidden cards."""

from functools import lru_cache

from sim.families.thieves.evaluation.weight_tables import fair_weights, game_kind, shaken_weights
from sim.position import Position
from sim.rules import Rules
from sim.strategies.playing import Player, compiled_player, play_with
from sim.strategies.strategy import Strategy

PLAYS = range(40)
_EFFORTS = (2, 3, 5, 8, 12, 20, 35, 60, 100, 150)
_NETWORK_WEIGHTS = (400, 1000, 3000)


def difficulty(position: Position, plays: range = PLAYS) -> float:
    """From 0 to 100: the share of varied fair plays that lose. Each number in `plays` is one.

    A lost play counts up to a tenth less for the cards that it got home. That puts in order the
    deals which every play loses.
    """
    shares = shares_home(position, plays)
    return round(100 * sum(0 if share == 1 else 1 - share / 10 for share in shares) / len(plays), 1)


def shares_home(position: Position, plays: range) -> list[float]:
    """For each play, the share of the cards that reach the foundations."""
    rules = position.rules
    return [play_with(_player(rules, n), position)[1].home / rules.cards for n in plays]


@lru_cache(maxsize=len(PLAYS))
def _player(rules: Rules, number: int) -> Player:
    """A `planner` with its own effort, weights, and trust in the network."""
    weights = shaken_weights(fair_weights(game_kind(rules)), number + 1)
    weights["network"] = [_NETWORK_WEIGHTS[number % len(_NETWORK_WEIGHTS)]] * 2
    planner = Strategy.parse(f"planner+effort={_EFFORTS[number % len(_EFFORTS)]}")
    return compiled_player(rules, planner, weights=weights)
