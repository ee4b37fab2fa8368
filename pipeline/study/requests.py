"""What a study asks for, once it is read."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from pipeline.store.catalog import Source
from pipeline.store.shards import EVERY_GAME
from sim import Rules, Strategy
from sim.solving.limits import SearchLimits


class Request(NamedTuple):
    """The games of one strategy under one rule set."""

    rules: Rules
    strategy: Strategy
    seeds: range
    keeps: int = EVERY_GAME  # the share of them, in thousandths, that get rows in `moves`
    #: The seeds that the study itself names, set when `seeds` is cut or extended from them.
    round: range | None = None
    #: If set, `seeds` is the least to play. Play goes on until the win rate is known to ± this.
    until: float | None = None


class PostmortemRequest(NamedTuple):
    """Post-mortems of the first `games` losses of a strategy or an import under one rule set."""

    rules: Rules
    strategy: Source
    games: int
    effort: SearchLimits


class Study(NamedTuple):
    name: str | None  # None for a run from flags alone
    requests: list[Request]  # no two share a game
    postmortems: Sequence[PostmortemRequest] = ()  # at most one for each rule set and strategy
    seconds: float = inf  # how long a run may take
    max_bytes: float = inf  # how large the store may grow
    game_seconds: float | None = None  # how long a user's strategy may take over one game

    @property
    def games(self) -> int:
        return sum(len(request.seeds) for request in self.requests)
