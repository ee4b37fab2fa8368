from .final_positions import WAYS_OUT as WAYS_OUT, way_out as way_out
from .limits import (
    DEFAULT_BUDGET as DEFAULT_BUDGET,
    DEFAULT_CONFLICTS as DEFAULT_CONFLICTS,
    POSTMORTEM_BUDGET as POSTMORTEM_BUDGET,
    Known as Known,
    SearchLimits as SearchLimits,
)
from .postmortems import (
    Postmortem as Postmortem,
    examine_line as examine_line,
    postmortem as postmortem,
)
from .precompiling import compile_solver as compile_solver
from .result import SearchResult as SearchResult
from .scope import is_proved_for as is_proved_for
from .shortening.lines import shortened as shortened
from .solving import (
    Progress as Progress,
    Solution as Solution,
    decide as decide,
    line_of as line_of,
    prove_in_clauses as prove_in_clauses,
    solution_of as solution_of,
    solve as solve,
)
from .watching import work_seconds as work_seconds
