"""How often each strategy wins under each rule set, and what share of the deals can be won."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.queries import (
    EXAMPLES,
    Pairing,
    SomeRules,
    SomeStrategy,
    as_lists,
    find_pairing,
    finished,
    run_query,
    run_sql,
    sql_text,
    stored_pairings,
    with_peeks,
    with_weights,
)
from pipeline.statistics.intervals import range_columns, share_columns
from pipeline.store.labels import is_import
from sim import Rules
from sim.strategies.strategy import StrategySpec

if TYPE_CHECKING:
    from pipeline.study.requests import Request

SeedFilter: TypeAlias = "Sequence[Request] | None"


def as_frame(requests: Sequence["Request"]) -> pl.DataFrame:
    return pl.DataFrame(
        [(r.rules.label, r.strategy.label, r.seeds[0], r.seeds[-1]) for r in requests],
        schema={"rules": pl.String, "strategy": pl.String, "low": pl.Int64, "high": pl.Int64},
        orient="row",
    )


def restricted(connection: DuckDBPyConnection, view: str, requests: SeedFilter) -> str:
    """SQL for the rows of `games` or `verdicts` that lie in the requests, or for all of them."""
    if requests is None:
        return view
    if not requests:
        return f"(from {view} limit 0)"
    connection.register("requested", as_frame(requests))
    keys = ["rules", "strategy"] if view == "games" else ["rules"]
    matching = " and ".join(f"{view}.{key} = requested.{key}" for key in keys)
    inside = "seed between requested.low and requested.high"
    return f"(from {view} semi join requested on {matching} and {inside})"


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


def winnability(
    connection: DuckDBPyConnection, rules: SomeRules = None, *, _requests: SeedFilter = None
) -> pl.DataFrame:
    """One row for each rule set that the solver has played.

    The columns are `rules`, the counts `deals`, `winnable`, `unwinnable` and `unknown`, the shares
    `at_least` and `at_most`, which count the unknown deals as lost and as won, and `low` and
    `high`, the outer ends of those two shares' 95% Wilson intervals.
    """
    verdicts = restricted(connection, "verdicts", _requests)
    tallies = run_sql(connection, sql_text("winnability").format(verdicts=verdicts))
    if rules:
        tallies = tallies.filter(rules=Rules.parse(rules).label)
    won = pl.col("winnable")
    return tallies.with_columns(**range_columns(won, won + pl.col("unknown"), pl.col("deals")))


def with_winnable_shares(
    connection: DuckDBPyConnection, variants: pl.DataFrame, base: str
) -> pl.DataFrame:
    """Add to each variant's row the columns on winnability that `option_effects` describes."""
    counts = run_query(
        connection, "winnable_variants", rule_sets=list(set(variants["rules"])), base=base
    )
    deals = pl.col("solved_deals")
    shares = range_columns(pl.col("surely"), pl.col("possibly"), deals)
    base_share = pl.when("base_solved")
    ranges = counts.select(
        "rules",
        deals,
        **{f"winnable_{name}": share for name, share in shares.items()},
        base_winnable_at_least=base_share.then(pl.col("base_surely") / deals),
        base_winnable_at_most=base_share.then(pl.col("base_possibly") / deals),
    )
    joined = variants.join(ranges, on="rules", how="left", maintain_order="left")
    return joined.with_columns(deals.fill_null(0))


def leaderboard(connection: DuckDBPyConnection, rules: SomeRules = None) -> pl.DataFrame:
    """The rows of `win_rates`, best first, with the `cpu_seconds` and `mean_moves` of a game."""
    rates = win_rates(connection, rules).join(run_query(connection, "costs"), on=Pairing._fields)
    return rates.sort("rules", -pl.col("win_rate"), "strategy")


def convergence(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
) -> pl.DataFrame:
    """How an estimate narrowed: the `win_rate`, from `low` to `high`, by the number of `games`."""
    pairing = find_pairing(connection, rules, strategy)
    stages = run_query(connection, "convergence", examples=EXAMPLES, **pairing._asdict())
    return with_peeks(connection, stages.with_columns(**share_columns("win_rate", "wins", "games")))


def movements(connection: DuckDBPyConnection, first_run: int) -> pl.DataFrame:
    """One row for each pairing that has played since `first_run`, the most surprising first.

    `p_value` is from Fisher's exact test of its `win_rate` since then against its `earlier_rate`.
    `moved` is true if that is below 5% divided by the number of pairings tested and by 365. So
    by Bonferroni's rule, a year of nightly reports has at most a 5% chance of any false alarm. A
    strategy's win rate should not change on fresh deals, so a change is a reason to look for a bug.
    """
    labels = as_lists(stored_pairings(connection))
    counts = run_query(connection, "movements", run=first_run, **labels)
    p_values = [
        _p_value(wins, games, old_wins, old) if old else None
        for old, old_wins, games, wins in counts.drop("rules", "strategy").iter_rows()
    ]
    tested = counts.with_columns(
        earlier_rate=(pl.col("earlier_wins") / pl.col("earlier_games")).fill_nan(None),
        win_rate=pl.col("wins") / pl.col("games"),
        p_value=pl.Series(p_values, dtype=pl.Float64),
    )
    moved = (pl.col("p_value") * pl.col("p_value").count() < 0.05 / 365).fill_null(False)
    ordered = tested.with_columns(moved=moved).sort("p_value", nulls_last=True, maintain_order=True)
    return with_peeks(connection, ordered)


def _p_value(wins: int, games: int, earlier_wins: int, earlier_games: int) -> float:
    """Fisher's exact test: twice the smaller tail probability of the new games' count of wins."""
    from scipy.stats import hypergeom  # slow to import, and most commands do not need it

    draw = games + earlier_games, wins + earlier_wins, games
    return min(2 * float(min(hypergeom.cdf(wins, *draw), hypergeom.sf(wins - 1, *draw))), 1)
