"""How many games make a win rate precise enough. docs/statistics.md gives the reasoning."""

from math import ceil, sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)
#: A sample that is sized from its own results is biased by up to one win. The first stage has this
#: many games divided by the margin, so that one win is at most a 25th of the margin.
_FIRST_STAGE = 25


def games_needed(wins: int, games: int, margin: float) -> int:
    """The sample whose 95% Wilson interval reaches no further than `margin` from its rate.

    It allows for the least favourable rate that the games so far leave open: the end of their
    interval that is nearest to a half.
    """
    rarer, square = min(wins, games - wins), Z_95**2
    spread = Z_95 * sqrt(rarer * (games - rarer) / max(games, 1) + square / 4)
    rate = min((rarer + square / 2 + spread) / (games + square), 0.5)
    return max(_games_at(rate, margin), _first_stage(margin))


def next_sample(wins: int, games: int, margin: float) -> int:
    """How many games to have in all before looking again. It is `games` once they are enough."""
    if games < _first_stage(margin):
        return _first_stage(margin)
    needed = games_needed(wins, games, margin)
    return games if games >= needed else max(needed, games + games // 100)


def margin_for_sampling(margin: float, unknown_share: float) -> float:
    """What is left of a margin once the unknown deals, which widen the interval, have had theirs.

    If they leave next to nothing, no sample can reach the margin. It then makes no sense to sample
    much more finely than they allow.
    """
    if can_reach(margin, unknown_share):
        return margin - unknown_share / 2
    return max(margin, unknown_share / 8)


def can_reach(margin: float, unknown_share: float) -> bool:
    return unknown_share / 2 < 0.9 * margin


def _first_stage(margin: float) -> int:
    return min(ceil(_FIRST_STAGE / margin), _games_at(0.5, margin))


def _games_at(rate: float, margin: float) -> int:
    return ceil(Z_95**2 * rate * (1 - rate) / margin**2)
