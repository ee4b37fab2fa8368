"""How lost games end, and why."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.losses.counts import count_by_pairing, with_shares
from pipeline._analyses.pairings import SomeRules, SomeStrategy, find_pairing, finished
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._analyses.repeats import with_weights
from pipeline._statistics import share_columns
from sim._codes import BLOCKED, CAUSES, STALLED
from sim._strategies import StrategySpec


def dead_ends(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for the `losses` of each strategy under each rule set.

    `blocked` and `stalled` count the losses with those endings, and `never_a_space` those that
    never had an empty column. Columns such as `mean_home` and `mean_last_space_ply` are the means
    of columns of `games`.
    """
    endings = {"blocked": BLOCKED, "stalled": STALLED}
    return finished(
        connection, count_by_pairing(connection, "dead_ends", rules, strategy, **endings)
    )


def causes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each `cause` of each strategy's losses under each rule set.

    `share` is the cause's share of those losses, with a 95% interval from `low` to `high`.
    `mean_depth` is the mean number of cards on top of the key card's nearest copy.
    """
    counts = count_by_pairing(connection, "causes", rules, strategy, priorities=list(CAUSES))
    return with_shares(connection, counts, "losses", "cause", "cause")


def blocking_ranks(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """Like `causes`, by the `rank` of the key card, from 1 for the ace."""
    ranks = count_by_pairing(connection, "blocking_ranks", rules, strategy)
    return with_shares(connection, ranks, "losses", "rank", "key_rank")


def last_progress(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
) -> pl.DataFrame:
    """How far through the stock lost games stopped making progress.

    An `event` is `card home` or `empty column`. A row counts the `losses` in which that event last
    happened with `stock` cards left in the stock; a null `stock` means that it never happened.
    `share` is cumulative: it is the share of all losses whose last such event had come by then. Its
    95% interval is from `low` to `high`.
    """
    pairing = find_pairing(connection, rules, strategy)
    events = run_query(connection, "last_progress", examples=EXAMPLES, **pairing._asdict())
    losses = pl.col("losses")
    so_far = with_weights(connection, events, "nullif(won, true)").with_columns(
        so_far=losses.cum_sum().over("event")
    )
    shares = share_columns("share", "so_far", losses.sum().over("event"), pl.col("weight"))
    return finished(
        connection, so_far.select(pl.exclude("so_far", "seeds"), **shares, seeds="seeds")
    )
