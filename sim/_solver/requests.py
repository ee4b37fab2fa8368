"""What is handed to the solver. This loads no compiled code, so planning a run need not wait."""

from collections.abc import Sequence
from typing import NamedTuple

from sim._built_ins import DEFAULT_CONFLICTS
from sim._spelling import read_count, read_flag


class Effort(NamedTuple):
    """The limits of the work on one position."""

    budget: int
    deep: bool = False
    conflicts: int = DEFAULT_CONFLICTS

    @classmethod
    def read(cls, budget: object, deep: object, conflicts: object) -> "Effort":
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
