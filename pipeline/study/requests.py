"""What a study asks for, once it is read."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from pipeline.store.catalog import Source
from pipeline.store.shards import EVERY_GAME
from sim import Rules, Strategy
from sim.solving.limits import POSTMORTEM_BUDGET, SearchLimits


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
    #: How much its interval counts for, when a run chooses which figure to improve next.
    importance: float = 1


class ExaminationRequest(NamedTuple):
    """Post-mortems or reviews of the first `games` losses of a strategy or an import."""

    rules: Rules
    strategy: Source
    kind: str  # one of the store's `EXAMINATIONS`
    games: int = 1
    limits: SearchLimits = SearchLimits(POSTMORTEM_BUDGET, deep=True)  # of the solver
    until: float | None = None  # as for a `Request`, of a share of the losses
    importance: float = 1


class Study(NamedTuple):
    name: str | None  # None for a run from flags alone
    requests: list[Request]  # no two share a game
    examinations: Sequence[ExaminationRequest] = ()  # at most one of a kind for each pairing
    seconds: float = inf  # how long a run may take
    max_bytes: float = inf  # how large the store may grow
    game_seconds: float | None = None  # how long a user's strategy may take over one game
    #: Whether a run with a time limit goes on to further deals, once it has the requested ones.
    may_grow: bool = False
    #: If set, the store's other games of built-in strategies are played to this precision too,
    #: and its imported games are reviewed.
    stored_until: float | None = None
    may_drop_rows: bool = True  # to keep within `max_bytes`
    is_until_stopped: bool = False  # so that being interrupted is no failure

    @property
    def grows(self) -> bool:
        return self.may_grow and self.seconds < inf
