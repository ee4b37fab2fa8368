"""Analyses that read every card or move of a game, and so take a sample: the first games."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import SomeRules, find_pairing, finished
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._analyses.repeats import with_weights
from pipeline._statistics import mean_interval
from pipeline._store import is_import
from sim._codes import STOCK, WASTE
from sim._parsing import read_count
from sim._strategies import StrategySpec

SAMPLE = 40_000
MEASURES = ("waste", "spaces", "home")


def wanted_places(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
    games: int = SAMPLE,
) -> pl.DataFrame:
    """Where the cards that the foundations needed next lay, in `losses` among the first `games`.

    One row is a `place` and `depth`, as in the view `wanted_cards`. It has the count of `cards`
    there, their `share` of all such cards, and how many there were `per_loss`.
    """
    places = run_query(
        connection, "wanted_places", **_sample(connection, rules, strategy, games)[0]
    )
    cards = pl.col("cards")
    shares = places.with_columns(share=cards / cards.sum(), per_loss=cards / pl.col("losses"))
    return finished(connection, shares.select(pl.exclude("seeds"), "seeds"))


def trajectories(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
    games: int = SAMPLE,
) -> pl.DataFrame:
    """How won and lost games drift apart through the first pass of the stock.

    One row is a number of cards left in the `stock`, for either the `games` that were `won` or the
    lost ones. It has the mean `waste`, `spaces` and `home` just after that draw, each with a 95%
    interval such as `home_low` to `home_high`. `covered` is the share of the stored games whose
    moves were read.
    """
    parameters, stored = _sample(connection, rules, strategy, games, with_moves=True)
    means = run_query(connection, "trajectories", stock_pile=STOCK, waste_pile=WASTE, **parameters)
    means, count = with_weights(connection, means, "true"), pl.col("games") * pl.col("weight")
    columns: dict[str, pl.Expr] = {}
    for name in MEASURES:
        ends = mean_interval(pl.col(name), pl.col(f"{name}_deviation"), count)
        columns |= {name: pl.col(name), f"{name}_low": ends[0], f"{name}_high": ends[1]}
    covered = pl.col("games").sum().over("stock").max() / max(stored, 1)
    keys = "rules", "strategy", "won", "stock", "games"
    return finished(connection, means.select(*keys, **columns, covered=covered, seeds="seeds"))


def _sample(
    connection: DuckDBPyConnection,
    rules: SomeRules,
    strategy: StrategySpec,
    games: int,
    with_moves: bool = False,
) -> tuple[dict[str, Any], int]:
    """The parameters of a query over a pairing's first games, and how many it has in all."""
    pairing = find_pairing(connection, rules, strategy)._asdict()
    size = pairing | {"games": read_count(games, "games")}
    if is_import(pairing["strategy"]):
        end = run_query(connection, "sample_end_of_import", **size)
    else:
        end = run_query(connection, "sample_end", with_moves=with_moves, **size)
    return pairing | {"last_turn": end["last_turn"][0], "examples": EXAMPLES}, end["games"][0]


def last_sampled_seed(connection: DuckDBPyConnection, rules: str, strategy: str) -> int:
    """Of the games that `wanted_places` reads by default."""
    return _sample(connection, rules, strategy, SAMPLE)[0]["last_turn"]
