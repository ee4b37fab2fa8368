"""What share of a rule set's deals can be won with every card known."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import SomeRules
from pipeline._analyses.queries import run_query, run_sql, sql_text
from pipeline._analyses.seed_filter import SeedFilter, restricted
from pipeline._statistics import range_columns
from sim import Rules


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
