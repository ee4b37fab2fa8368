"""The games behind a figure."""

from collections.abc import Sequence

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import SomeRules, find_pairing, with_peeks
from pipeline._analyses.queries import run_sql, sql_text
from pipeline._store import is_import
from sim._codes import CAUSES, MAX_RANKS, RANK_LETTERS
from sim._parsing import match_name, one_or_many, read_count, read_flag, read_number, read_seed
from sim._strategies import StrategySpec

MAX_EXAMPLES = 100_000
ORDERS = {
    "seed": "game",
    "shortest": "moves",
    "longest": "moves desc",
    "most-home": "home desc",
    "fewest-home": "home",
    "random": "random()",
}


def example_games(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
    *,
    won: bool | None = None,
    cause: str | None = None,
    rank: int | str | None = None,
    seeds: Sequence[int] | None = None,
    order: str = "seed",
    games: int = 20,
) -> pl.DataFrame:
    """Rows of `games`: those that were `won` or not, or were lost to a `cause` or a key `rank`.

    `seeds` keeps just those deals. `order` is `seed`, `shortest`, `longest`, `most-home`,
    `fewest-home` or `random`. An imported game has its `id` in place of a `seed`.
    """
    parameters = find_pairing(connection, rules, strategy)._asdict() | {
        "won": None if won is None else read_flag(won, "won"),
        "cause": cause and match_name(cause, CAUSES, "cause"),
        "rank": None if rank is None else _read_rank(rank),
        "games": read_count(games, "games", MAX_EXAMPLES),
    }
    listed = ", ".join(str(read_seed(seed)) for seed in one_or_many(seeds)) or "null"
    among = "true" if seeds is None else f"seed in ({listed})"
    sql = sql_text("examples").format(among=among, order=ORDERS[match_name(order, ORDERS, "order")])
    key = "id" if is_import(parameters["strategy"]) else "seed"
    return with_peeks(connection, run_sql(connection, sql, parameters).rename({"game": key}))


def _read_rank(rank: int | str) -> int:
    letter = str(rank).strip().upper()
    if len(letter) == 1 and letter in RANK_LETTERS:
        return RANK_LETTERS.index(letter) + 1
    return read_number(rank, "A rank", 1, MAX_RANKS, ", or A, T, J, Q or K")
