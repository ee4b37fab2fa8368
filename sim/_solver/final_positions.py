"""Whether a lost game really had no way out, or its player only failed to see one."""

from sim._position import Position
from sim._solver.limits import SearchLimits
from sim._solver.solving import decide

#: The positions that the solver may look at for each game.
_BUDGET = 20_000
_BY_VERDICT = {"unwinnable": "no_way_out", "winnable": "win_still_there", "unknown": "unknown"}
WAYS_OUT = list(_BY_VERDICT.values())


def way_out(final_position: Position) -> str:
    """One of `WAYS_OUT`, judged with every card known."""
    return _BY_VERDICT[decide(final_position, SearchLimits(_BUDGET)).verdict]
