"""The `imported_*` analyses. In each, `name` picks one import, and None takes them all.

Most are the ordinary analyses, with the import's `name` in place of the `strategy`.
"""

from functools import lru_cache
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.losses import causes, fatal_moves, postmortem_outcomes
from pipeline.analyses.queries import Pairing, as_lists, run_query, stored_pairings, with_weights
from pipeline.statistics.intervals import game_weights, paired_interval, share_columns
from pipeline.store.games import start_of
from pipeline.store.labels import IMPORTED, import_label
from sim import play
from sim.parsing.values import read_count, read_flag
from sim.strategies.registry import FAIR_LEVELS, LEVELS

PEOPLE = "people"
_MOST_GAMES = 100_000
_LEVEL_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("name", "rules", "level", "strategy"), pl.String),
    **dict.fromkeys(("games", "imported_games", "deals", "wins"), pl.Int64),
    **dict.fromkeys(("ids_level_won", "ids_people_won"), pl.List(pl.String)),
    **dict.fromkeys(("weight", "lead_weight"), pl.Float64),
}


def imported_causes(connection: DuckDBPyConnection, name: str | None = None) -> pl.DataFrame:
    """`causes`, with a few `ids` in place of seeds. Abandoned games count as losses."""
    return by_import_name(causes(connection, None, import_label(name)))


def imported_postmortem_outcomes(
    connection: DuckDBPyConnection, name: str | None = None
) -> pl.DataFrame:
    """`postmortem_outcomes`, with a few `ids` in place of seeds."""
    return by_import_name(postmortem_outcomes(connection, None, import_label(name)))


def imported_fatal_moves(connection: DuckDBPyConnection, name: str | None = None) -> pl.DataFrame:
    """`fatal_moves`, with a few `ids` in place of seeds."""
    return by_import_name(fatal_moves(connection, None, import_label(name)))


def imported_win_rates(
    connection: DuckDBPyConnection, name: str | None = None, by_player: bool = False
) -> pl.DataFrame:
    """One row for each import and rule set, or `by_player` for each `player` there.

    `win_rate` has a 95% interval from `low` to `high`. The counts are of `games`, the different
    `deals` among them, `wins`, `wins_without_peeking`, games that were `abandoned` or `blocked`,
    games `with_undo`, and those in which the player `peeked` at a card and went back.
    """
    labels = as_lists(stored_pairings(connection, None, import_label(name)))
    rows = run_query(connection, "people", by_player=read_flag(by_player, "by_player"), **labels)
    rate = share_columns("win_rate", "wins", "games", pl.col("weight"))
    return by_import_name(with_weights(connection, rows, "won").with_columns(**rate).drop("weight"))


def by_import_name(rows: pl.DataFrame) -> pl.DataFrame:
    name = pl.col("strategy").str.strip_prefix(IMPORTED).alias("name")
    return rows.select(name, pl.exclude("strategy", "peeks")).sort(
        "name", "rules", maintain_order=True
    )


def imported_levels(
    connection: DuckDBPyConnection, name: str | None = None, games: int = 200
) -> pl.DataFrame:
    """How the `people` and each fair `level` do on the deals of a sample of an import's `games`.

    The import has `imported_games` in all. The levels play the sample's `deals` now, and nothing is
    stored. A level's result on a deal counts once for each game of that deal.
    `win_rate` has a 95% interval from `low` to `high`. `lead` is the
    level's win rate less the people's, with an interval from `lead_low` to `lead_high`.
    `ids_level_won` and `ids_people_won` list the games that only one side won.
    """
    count, pairings = (
        read_count(games, "games", _MOST_GAMES),
        stored_pairings(connection, None, import_label(name)),
    )
    rows = [
        row
        for pairing in sorted(pairings, key=lambda p: p[::-1])
        for row in _levels(connection, pairing, count)
    ]
    ours, theirs = (
        pl.col(f"ids_{side}_won").list.len().cast(pl.Int64) for side in ("level", "people")
    )
    weight = pl.col("lead_weight")
    low, high = paired_interval(ours * weight, theirs * weight, pl.col("games") * weight)
    return pl.DataFrame(rows, _LEVEL_COLUMNS).select(
        pl.exclude("weight", "lead_weight"),
        **share_columns("win_rate", "wins", "games", pl.col("weight")),
        lead=(ours - theirs) / pl.col("games"),
        lead_low=low,
        lead_high=high,
    )


def _levels(connection: DuckDBPyConnection, pairing: Pairing, games: int) -> list[dict[str, Any]]:
    sample = run_query(connection, "people_sample", games=games, **pairing._asdict())
    shared: dict[str, Any] = {
        "name": pairing.strategy.removeprefix(IMPORTED),
        "rules": pairing.rules,
    }
    shared |= {"games": len(sample), "deals": sample["deal"].n_unique()}
    shared["imported_games"] = sample["imported_games"][0]
    people = pl.col("won")

    def weight(results: pl.DataFrame, value: pl.Expr) -> float:
        return game_weights(results.with_columns(group=0), ["group"], value)["weight"].item()

    rows = [
        shared | {"level": PEOPLE, "wins": sample["won"].sum(), "weight": weight(sample, people)}
    ]
    for level in FAIR_LEVELS:
        starts = sample.select("seed", "position").iter_rows()
        results = sample.with_columns(
            level=pl.Series([_wins(pairing.rules, *s, level) for s in starts])
        )
        ours = pl.col("level")
        rows.append(
            shared
            | {
                "level": level,
                "strategy": LEVELS[level].strategy,
                "wins": results["level"].sum(),
                "ids_level_won": sorted(results.filter(ours & ~people)["game"]),
                "ids_people_won": sorted(results.filter(people & ~ours)["game"]),
                "weight": weight(results, ours),
                "lead_weight": weight(results, ours.cast(pl.Int8) - people.cast(pl.Int8)),
            }
        )
    return rows


@lru_cache(maxsize=3000)
def _wins(rules: str, seed: int | None, position: str | None, level: str) -> bool:
    return play(start_of(rules, seed, position), level).won
