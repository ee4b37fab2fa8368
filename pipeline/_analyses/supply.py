"""The commands that supply an analysis with data."""

from duckdb import DuckDBPyConnection

from pipeline._analyses.sides import stored_sides
from pipeline._store.folder import Folder
from pipeline._store.labels import runnable
from sim import Rules
from sim._rules import OPTIONS
from sim._spelling import match_name

_NEED_POSTMORTEMS = ("postmortem_outcomes", "fatal_moves", "loss_timing")
_NEED_VARIANTS = ("option_effects", "cause_shifts", "find_rules")
_SLOW = ("expert", "solver")


def command(connection: DuckDBPyConnection, *words: str) -> str:
    """A `thieves` command on the store that a connection shows."""
    [(folder,)] = connection.execute("select _store.folder()").fetchall()
    return Folder(folder).command(*words)


def supplying(
    connection: DuckDBPyConnection,
    analysis: str,
    rules: str | None = None,
    strategy: str | None = None,
    grid: tuple[str | None, str | None] = (None, None),
) -> str:
    """What to run when an analysis, by its function's name, has no rows."""
    chosen = ["--rules", Rules.parse(rules).label] if rules else []
    player = ["--strategy", runnable(strategy)] if strategy else []
    slow = strategy is not None and strategy.lower().startswith(_SLOW)
    deals = ["--deals", "100" if slow else "2k"]
    if analysis in _NEED_POSTMORTEMS:
        return command(connection, "postmortem", *chosen, *player)
    if analysis == "trajectories" and stored_sides(connection, rules or "forty-thieves", strategy):
        return command(connection, "prune", "--rebuild", *chosen, *player)
    if analysis == "winnability":
        return command(connection, "run", *chosen, "--strategy", "solver", "--deals", "100")
    if analysis == "with_winnable_shares":
        solver = "--strategy", "solver+deep=true", "--deals", "20"
        return command(connection, "run", *chosen, "--vary", "all", *solver)
    if analysis == "option_grid":
        named = [match_name(name, OPTIONS, "option") for name in grid if name]
        pair = list(dict.fromkeys([*named, "columns", "redeals"]))[:2]
        flags = ["--grid", pair[0], "--grid", pair[1]]
        return command(connection, "run", *chosen, *player, *flags, *deals)
    if analysis in _NEED_VARIANTS and chosen:
        return command(connection, "run", *chosen, *player, "--vary", "all", *deals)
    if analysis in _NEED_VARIANTS:
        return command(connection, "run", "options", *player, *(deals if player else []))
    return command(connection, "run", *chosen, *player, *(deals if chosen or player else []))
