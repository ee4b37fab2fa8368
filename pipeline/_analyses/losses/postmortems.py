"""What the post-mortems found.

"Fatal" is judged with every card known, so a fatal move need not have been a mistake.
"""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.losses.counts import count_by_pairing, with_shares
from pipeline._analyses.pairings import SomeRules, SomeStrategy, finished
from pipeline._analyses.repeats import with_weights
from pipeline._statistics import range_columns

_TIMING_STEP = 5


def postmortem_outcomes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of examined `games` by `outcome`: `dealt-lost`, `thrown-away` or `undecided`.

    `pinned` counts those whose fatal move is known. `least_drawn_after` and `most_drawn_after`
    bound the median number of cards that a game drew once it was lost.
    """
    counts = count_by_pairing(connection, "postmortem_outcomes", rules, strategy)
    return with_shares(connection, counts, "games", "outcome", "outcome")


def fatal_moves(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of known fatal moves of each `kind`.

    `drawn_after` is the median number of cards drawn after the move. Late moves are the easiest to
    prove fatal, so the results are biased towards the end of the game.
    """
    counts = count_by_pairing(connection, "fatal_moves", rules, strategy)
    return with_shares(connection, counts, "games", "kind", "fatal_kind")


def loss_timing(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """What share of the examined `games` were already lost a number of `cards` before their end.

    `surely` counts the games proved lost by then, and `possibly` those not proved winnable. Their
    shares are `at_least` and `at_most`. `low` and `high` are the outer ends of those shares' 95%
    intervals.
    """
    counts = count_by_pairing(connection, "loss_timing", rules, strategy, step=_TIMING_STEP)
    shares = range_columns(pl.col("surely"), pl.col("possibly"), pl.col("games"), pl.col("weight"))
    weighted = with_weights(connection, counts, "nullif(outcome is null, true)")
    return finished(connection, weighted.select(pl.exclude("seeds"), **shares, seeds="seeds"))
