"""What a store already proves about some lost games, for their post-mortems to start from."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import run_query
from pipeline._store import unpack_moves
from sim._solver import Known


def already_proved(
    connection: DuckDBPyConnection, rules: str, strategy: str, games: Sequence[int | str]
) -> dict[int | str, Known]:
    """By seed or id: the verdict on the deal, or better, what the game's last post-mortem found."""
    proved = dict.fromkeys(games, Known())
    rows = run_query(connection, "proved", rules=rules, strategy=strategy, games=list(games))
    for game, lost_ply, line, ply, ending, own in rows.iter_rows():
        if own:
            proved[game] = Known(ply, ending, lost_ply)
        elif line is not None:
            opening = unpack_moves(line)[:ply]
            proved[game] = Known(0, [*map(str, opening), *ending], lost_ply)
        else:
            proved[game] = Known(lost_ply=lost_ply)
    return proved
