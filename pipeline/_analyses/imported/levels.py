"""People beside the levels of play, on the very same deals."""

from functools import lru_cache
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.imported.games import start_of_row
from pipeline._analyses.imported.results import imported_win_rates
from pipeline._analyses.queries import run_query
from pipeline._statistics import paired_columns, share_columns
from sim import Position, play
from sim._parsing import read_count
from sim._strategies import FAIR_LEVELS, LEVELS

PEOPLE = "people"
_MOST_GAMES = 100_000
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("name", "rules", "level", "strategy"), pl.String),
    **dict.fromkeys(("deals", "wins", "both", "first_only", "second_only"), pl.Int64),
    **dict.fromkeys(("ids_level_won", "ids_people_won"), pl.List(pl.String)),
}


def imported_levels(
    connection: DuckDBPyConnection, name: str | None = None, games: int = 200
) -> pl.DataFrame:
    """How the `people` and each fair `level` do on the deals of a sample of an import's `games`.

    The levels play those deals now, and nothing is stored. `win_rate` has a 95% interval from `low`
    to `high`. `lead` is the level's win rate less the people's, with an interval from `lead_low` to
    `lead_high`. `ids_level_won` and `ids_people_won` list the games that only one side won.
    """
    count, rows = read_count(games, "games", _MOST_GAMES), []
    for group in imported_win_rates(connection, name).select("name", "rules").iter_rows(named=True):
        sample = run_query(connection, "imported_sample", games=count, **group).to_dicts()
        starts = {row["id"]: start_of_row(row) for row in sample}
        theirs = {row["id"] for row in sample if row["won"]}
        rows.append(group | {"level": PEOPLE, "deals": len(sample), "wins": len(theirs)})
        for level in FAIR_LEVELS:
            ours = {game_id for game_id, start in starts.items() if _wins(start, level)}
            rows.append(group | _compared(level, len(sample), ours, theirs))
    paired = paired_columns()
    return pl.DataFrame(rows, _SCHEMA).select(
        pl.exclude("both", "first_only", "second_only"),
        **share_columns("win_rate", "wins", "deals"),
        lead=paired["difference"],
        lead_low=paired["low"],
        lead_high=paired["high"],
    )


def _compared(level: str, deals: int, ours: set[str], theirs: set[str]) -> dict[str, Any]:
    return {
        "level": level,
        "strategy": LEVELS[level].strategy,
        "deals": deals,
        "wins": len(ours),
        "both": len(ours & theirs),
        "first_only": len(ours - theirs),
        "second_only": len(theirs - ours),
        "ids_level_won": sorted(ours - theirs),
        "ids_people_won": sorted(theirs - ours),
    }


@lru_cache(maxsize=3000)
def _wins(start: Position, level: str) -> bool:
    return play(start, level).won
