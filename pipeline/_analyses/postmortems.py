"""What the post-mortems found.

"Fatal" is judged with every card known, so a fatal move need not have been a mistake.
"""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.sides import SomeRules, SomeStrategy
from pipeline._analyses.statistics import range_columns
from pipeline._analyses.tallies import by_side, with_shares

_TIMING_STEP = 5


def postmortem_outcomes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of examined `games` by `outcome`: `dealt-lost`, `thrown-away` or `undecided`.

    `pinned` counts those whose fatal move is known. `least_drawn_after` and `most_drawn_after`
    bound the median number of cards that a game drew once it was lost.
    """
    return with_shares(by_side(connection, "postmortem_outcomes", rules, strategy), "games")


def fatal_moves(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of known fatal moves by `kind`, with the median of cards `drawn_after` them.

    Late moves are the easiest to prove fatal, so these lean to the end of the game.
    """
    return with_shares(by_side(connection, "fatal_moves", rules, strategy), "games")


def loss_timing(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """What share of the examined `games` were already lost so many `cards` before their end.

    `surely` counts those proved lost by then, and `possibly` those not proved winnable. Their
    shares are `at_least` and `at_most`, and the outer ends of their 95% intervals `low` and `high`.
    """
    counts = by_side(connection, "loss_timing", rules, strategy, step=_TIMING_STEP)
    shares = range_columns(pl.col("surely"), pl.col("possibly"), pl.col("games"))
    return counts.select(pl.exclude("seeds"), **shares, seeds="seeds")
