"""What a store already proves about some lost games, for their post-mortems to start from."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import sql_text
from pipeline._store import unpack_moves
from sim._solver import Known


def already_proved(
    connection: DuckDBPyConnection, rules: str, strategy: str, seeds: Sequence[int]
) -> dict[int, Known]:
    """By seed: the verdict on the deal, or better, what the game's last post-mortem found."""
    labels = {"rules": rules, "strategy": strategy, "seeds": list(seeds)}
    proved = dict.fromkeys(seeds, Known())
    for seed, lost_ply, line, ply, ending, own in connection.execute(
        sql_text("proved"), labels
    ).fetchall():
        if own:
            proved[seed] = Known(ply, ending, lost_ply)
        elif line is not None:
            opening = unpack_moves(line)[:ply]
            proved[seed] = Known(0, [*map(str, opening), *ending], lost_ply)
        else:
            proved[seed] = Known(lost_ply=lost_ply)
    return proved
