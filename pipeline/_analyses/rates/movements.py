"""Whether the latest games are won at the rate of the earlier ones."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import as_lists, stored_pairings, with_peeks
from pipeline._analyses.queries import run_query


def movements(connection: DuckDBPyConnection, first_run: int) -> pl.DataFrame:
    """One row for each pairing that has played since `first_run`, the most surprising first.

    `p_value` is from Fisher's exact test of its `win_rate` since then against its `earlier_rate`.
    `moved` is true if that is below 5% divided by the number of pairings tested (Bonferroni). A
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
    moved = (pl.col("p_value") * pl.col("p_value").count() < 0.05).fill_null(False)
    ordered = tested.with_columns(moved=moved).sort("p_value", nulls_last=True, maintain_order=True)
    return with_peeks(connection, ordered)


def _p_value(wins: int, games: int, earlier_wins: int, earlier_games: int) -> float:
    """Fisher's exact test: twice the smaller tail probability of the new games' count of wins."""
    from scipy.stats import hypergeom  # slow to import, and most commands do not need it

    draw = games + earlier_games, wins + earlier_wins, games
    return min(2 * float(min(hypergeom.cdf(wins, *draw), hypergeom.sf(wins - 1, *draw))), 1)
