"""Studies, the store of games, and the `thieves` command.

The names in `__all__` are the public interface; modules with a leading underscore are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline._errors import StoreError

if TYPE_CHECKING:
    from pipeline._analyses.claims import claims
    from pipeline._analyses.close_ups import trajectories, wanted_places
    from pipeline._analyses.compare import compare
    from pipeline._analyses.dead_ends import (
        blocking_ranks,
        cause_shifts,
        causes,
        dead_ends,
        last_progress,
    )
    from pipeline._analyses.examples import example_games
    from pipeline._analyses.operations import convergence, leaderboard, run_history
    from pipeline._analyses.options import find_rules, option_effects, option_grid
    from pipeline._analyses.postmortems import fatal_moves, loss_timing, postmortem_outcomes
    from pipeline._analyses.win_rates import win_rates
    from pipeline._analyses.winnability import winnability
    from pipeline._store.games import load_game
    from pipeline._store.views import connect

__all__ = [
    "StoreError",
    "blocking_ranks",
    "cause_shifts",
    "causes",
    "claims",
    "compare",
    "connect",
    "convergence",
    "dead_ends",
    "example_games",
    "fatal_moves",
    "find_rules",
    "last_progress",
    "leaderboard",
    "load_game",
    "loss_timing",
    "option_effects",
    "option_grid",
    "postmortem_outcomes",
    "run_history",
    "trajectories",
    "wanted_places",
    "win_rates",
    "winnability",
]

# Imported on first use, so that `thieves --help` waits for neither DuckDB nor Polars.
_MODULES = {
    "claims": "_analyses.claims",
    "trajectories": "_analyses.close_ups",
    "wanted_places": "_analyses.close_ups",
    "compare": "_analyses.compare",
    "blocking_ranks": "_analyses.dead_ends",
    "cause_shifts": "_analyses.dead_ends",
    "causes": "_analyses.dead_ends",
    "dead_ends": "_analyses.dead_ends",
    "last_progress": "_analyses.dead_ends",
    "example_games": "_analyses.examples",
    "convergence": "_analyses.operations",
    "leaderboard": "_analyses.operations",
    "run_history": "_analyses.operations",
    "find_rules": "_analyses.options",
    "option_effects": "_analyses.options",
    "option_grid": "_analyses.options",
    "fatal_moves": "_analyses.postmortems",
    "loss_timing": "_analyses.postmortems",
    "postmortem_outcomes": "_analyses.postmortems",
    "win_rates": "_analyses.win_rates",
    "winnability": "_analyses.winnability",
    "load_game": "_store.games",
    "connect": "_store.views",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
    return getattr(import_module(f"pipeline.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
