"""A file that can be imported, made from stored games to show the format."""

import json
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline._analyses.games.examples import example_games
from pipeline._analyses.pairings import Pairing
from pipeline._analyses.queries import run_sql, sql_text
from pipeline._store import unpack_moves

_GAMES = 50


class ExampleFile(NamedTuple):
    games: int
    wins: int
    text: str  # JSON Lines


def example_file(connection: DuckDBPyConnection, pairing: Pairing) -> ExampleFile:
    """The pairing's first games, with the strategy as their `player`."""
    games = example_games(connection, *pairing, games=_GAMES)
    sql = sql_text("lines").format(seeds=", ".join(map(str, games["seed"])))
    records = (
        {
            "id": f"game-{seed}",
            "player": pairing.strategy,
            "seed": seed,
            "moves": " ".join(unpack_moves(line)),
        }
        for seed, line in sorted(run_sql(connection, sql, pairing._asdict()).rows())
    )
    text = "".join(f"{json.dumps(record)}\n" for record in records)
    return ExampleFile(len(games), len(games.filter(ending="won")), text)
