"""How often each strategy wins under each rule set."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import EXAMPLES, answer, query
from pipeline._analyses.asked import Asked, as_frame, restricted
from pipeline._analyses.sides import SomeRules, SomeStrategy, as_lists, stored_sides
from pipeline._analyses.statistics import wilson_interval


def win_rates(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: SomeStrategy = None,
    *,
    _asked: Asked = None,
) -> pl.DataFrame:
    """One row for each rule set and strategy, over all of its stored games.

    The columns are `rules`, `strategy`, `peeks`, `games`, `wins`, `win_rate`, the ends `low` and
    `high` of its 95% Wilson interval, `mean_home`, the mean number of cards home at the end,
    and `won_seeds`, a few of the deals won.
    """
    batches = _batches(connection, _asked)
    parameters = as_lists(stored_sides(connection, rules, strategy)) | {"examples": EXAMPLES}
    tallies = answer(connection, query("win_rates").format(batches=batches), parameters)
    if _asked:
        order = as_frame(_asked).select("rules", "strategy").unique(maintain_order=True)
        tallies = order.join(tallies, on=order.columns, maintain_order="left")
    low, high = wilson_interval(pl.col("wins"), pl.col("games"))
    return tallies.select(
        pl.exclude("mean_home", "won_seeds"),
        win_rate=pl.col("wins") / pl.col("games"),
        low=low,
        high=high,
        mean_home="mean_home",
        won_seeds="won_seeds",
    )


def _batches(connection: DuckDBPyConnection, asked: Asked) -> str:
    """The shards' own totals, unless some shard lies partly outside the games asked for."""
    if asked is None:
        return "shards"
    games = restricted(connection, "games", asked)
    matching = "shards.rules = asked.rules and shards.strategy = asked.strategy"
    last = "first_seed + (games - 1)"
    touched = f"shards join asked on {matching} and first_seed <= high and {last} >= low"
    ragged = f"select count(*) from {touched} where first_seed < low or {last} > high"
    if connection.execute(ragged).fetchall() == [(0,)]:
        return f"(select shards.* from {touched})"
    return f"({query('asked_batches').format(games=games)})"


def rungs(rates: pl.DataFrame, ranges: pl.DataFrame) -> pl.DataFrame:
    """The rows of one game's `win_rates` to show under its `winnability`, best first.

    Those are the fair players without the variants of `tips`, unless that would leave nothing.
    """
    chosen = rates.filter(~pl.col("peeks"), ~pl.col("strategy").str.starts_with("tips+"))
    return (rates if chosen.is_empty() and ranges.is_empty() else chosen).sort("win_rate").reverse()
