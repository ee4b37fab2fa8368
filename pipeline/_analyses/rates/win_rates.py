"""How often each strategy wins under each rule set."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import SomeRules, SomeStrategy, as_lists, finished, stored_pairings
from pipeline._analyses.queries import EXAMPLES, run_sql, sql_text
from pipeline._analyses.repeats import with_weights
from pipeline._analyses.seed_filter import SeedFilter, as_frame, restricted
from pipeline._statistics import share_columns
from pipeline._store import is_import


def win_rates(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: SomeStrategy = None,
    *,
    _requests: SeedFilter = None,
) -> pl.DataFrame:
    """One row for each rule set and strategy, over all of its stored games.

    The columns are `rules`, `strategy`, `peeks`, `games`, `wins`, `win_rate`, the ends `low` and
    `high` of its 95% Wilson interval, `mean_home`, the mean number of cards home at the end,
    and `won_seeds`, a few of the deals won.
    """
    batches = _batches(connection, _requests, strategy)
    parameters = as_lists(stored_pairings(connection, rules, strategy), strategy) | {
        "examples": EXAMPLES
    }
    tallies = run_sql(connection, sql_text("win_rates").format(batches=batches), parameters)
    if _requests:
        order = as_frame(_requests).select("rules", "strategy").unique(maintain_order=True)
        tallies = order.join(tallies, on=order.columns, maintain_order="left")
    later = "mean_home", "won_seeds"
    rate = share_columns("win_rate", "wins", "games", pl.col("weight"))
    rates = with_weights(connection, tallies, "won").with_columns(**rate)
    return finished(connection, rates.select(pl.exclude(later), *later))


def _batches(connection: DuckDBPyConnection, requests: SeedFilter, strategy: SomeStrategy) -> str:
    """SQL for the totals to add up.

    These are the shards' own totals, unless a shard lies partly outside the requested seeds. In
    that case the games themselves are counted. So are imported games, to find the ids of some wins.
    """
    if is_import(strategy):
        games = "_imports.games_of($rule_sets, $strategies)"
        return f"({sql_text('requested_batches').format(games=games, game='game')})"
    if not requests:
        return "shards" if requests is None else "(from shards limit 0)"
    games = restricted(connection, "games", requests)
    matching = "shards.rules = requested.rules and shards.strategy = requested.strategy"
    last = "first_seed + (games - 1)"
    touched = f"shards join requested on {matching} and first_seed <= high and {last} >= low"
    ragged = f"select count(*) from {touched} where first_seed < low or {last} > high"
    if connection.execute(ragged).fetchall() == [(0,)]:
        return f"(select shards.* from {touched})"
    return f"({sql_text('requested_batches').format(games=games, game='seed')})"
