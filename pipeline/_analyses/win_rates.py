"""How often each strategy wins under each rule set."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import query
from pipeline._analyses.statistics import wilson_interval
from pipeline._percent import percent
from pipeline._store.snapshot import Snapshot
from pipeline._store.views import open_views

if TYPE_CHECKING:
    from pipeline._study.study import Request


def win_rates(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row for each rule set and strategy, over all of its stored games.

    The columns are `rules`, `strategy`, `peeks`, `games`, `wins`, `win_rate`, the ends `low` and
    `high` of its 95% Wilson interval, and `mean_home`, the mean number of cards home at the end.
    """
    return _rates(connection, "games")


def requested_win_rates(snapshot: Snapshot, requests: Sequence["Request"]) -> pl.DataFrame:
    """The same for just the games asked for, in the order asked, whatever else is stored."""
    asked = pl.DataFrame(
        [(r.rules.label, r.strategy.label, r.seeds[0], r.seeds[-1]) for r in requests],
        schema={"rules": pl.String, "strategy": pl.String, "low": pl.Int64, "high": pl.Int64},
        orient="row",
    )
    stored = snapshot.by_pairing()
    shards = {
        id(shard): shard
        for request in requests
        for shard in stored.get((request.rules, request.strategy), [])
        if shard.first_seed < request.seeds.stop and request.seeds.start < shard.seeds.stop
    }
    with open_views(replace(snapshot, shards=list(shards.values()))) as connection:
        connection.register("asked", asked)
        connection.execute(f"create view asked_games as\n{query('asked_games')}")
        rates = _rates(connection, "asked_games")
    order = asked.select("rules", "strategy").unique(maintain_order=True)
    return order.join(rates, on=order.columns, maintain_order="left")


def in_words(rates: pl.DataFrame) -> pl.DataFrame:
    """With the texts to show: `player`, marked if it peeks, `rate_text` and `interval_text`."""
    rate, low, high = (
        pl.Series([percent(value) for value in rates[name]], dtype=pl.String)
        for name in ("win_rate", "low", "high")
    )
    mark = pl.when("peeks").then(pl.lit(" (sees hidden cards)")).otherwise(pl.lit(""))
    return rates.with_columns(
        player=pl.col("strategy") + mark, rate_text=rate, interval_text=low + " to " + high
    )


def _rates(connection: DuckDBPyConnection, games: str) -> pl.DataFrame:
    tallies = connection.sql(query("win_rates").format(games=games)).pl()
    low, high = wilson_interval(pl.col("wins"), pl.col("games"))
    return tallies.select(
        pl.exclude("mean_home"),
        win_rate=pl.col("wins") / pl.col("games"),
        low=low,
        high=high,
        mean_home="mean_home",
    )
