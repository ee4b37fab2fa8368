"""Single imported games, and lists of them."""

from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from pipeline._analyses.games.listing import GameList
from pipeline._analyses.imported.results import checked_name
from pipeline._analyses.queries import run_query
from pipeline._store import unpack_moves
from sim import Game, InputError, Move, Position
from sim._codes import ENDINGS
from sim._parsing import quoted
from sim._solver import Known

_FILTERS = ("won", "cause", "player", "outcome", "fatal_kind", "ids")


def imported_row(connection: DuckDBPyConnection, name: str, game_id: str) -> dict[str, Any]:
    """The stored row of one game, with the columns of its post-mortem, which may be null."""
    rows = run_query(connection, "one_import", name=checked_name(name), id=checked_name(game_id))
    if rows.is_empty():
        raise InputError(f"No game with the id {quoted(game_id)} is imported as {quoted(name)}.")
    return rows.row(0, named=True)


def start_of_row(row: Mapping[str, Any]) -> Position:
    if row["seed"] is not None:
        return Position.deal(row["rules"], row["seed"])
    return Position.from_text(row["rules"], row["position"])


def game_of_row(row: Mapping[str, Any]) -> Game:
    moves = unpack_moves(row["line"])
    ending = "abandoned" if row["abandoned"] else ENDINGS[row["ending"]]
    return Game(start_of_row(row), moves, ending)


def known_of_row(row: Mapping[str, Any]) -> Known:
    """What an earlier post-mortem proved."""
    if row["last_winnable_ply"] is None:
        return Known(lost_ply=row["first_lost_ply"])
    line = list(map(Move, row["winning_line"] or ()))
    return Known(row["last_winnable_ply"], line, row["first_lost_ply"])


def list_imported_games(
    connection: DuckDBPyConnection, filters: Mapping[str, Any], limit: int
) -> GameList:
    """`filters` has a `name` and `rules`, and any of `_FILTERS`."""
    rows = run_query(
        connection, "imported_listing", games=limit, **dict.fromkeys(_FILTERS) | dict(filters)
    )
    return GameList(rows["count_of_all"][0] if len(rows) else 0, rows)
