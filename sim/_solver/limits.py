"""What the solver is given: its limits, and what is already proved.

This module loads no compiled code, so planning a run need not wait for it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sim._parsing import read_count, read_flag

DEFAULT_BUDGET = 1_500_000
POSTMORTEM_BUDGET = 300_000
DEFAULT_CONFLICTS = 120_000
#: Where the SAT solver does not apply, a deep search has this many times the budget.
DEEP_BUDGET_FACTOR = 20


class SearchLimits(NamedTuple):
    """The limits of the work on one position."""

    budget: int
    deep: bool = False
    conflicts: int = DEFAULT_CONFLICTS

    @classmethod
    def read(cls, budget: object, deep: object, conflicts: object) -> "SearchLimits":
        return cls(
            read_count(budget, "The budget"),
            read_flag(deep, "deep"),
            read_count(conflicts, "The limit of conflicts"),
        )


class Known(NamedTuple):
    """What has been proved about a game already."""

    winnable_ply: int | None = None
    winning_line: Sequence[str] = ()  # from that ply
    lost_ply: int | None = None
