"""How lost games end, why, and what their post-mortems found."""

from typing import Any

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
    in_order,
    run_query,
    stored_pairings,
    with_weights,
)
from pipeline.statistics.intervals import mean_interval, range_columns, share_columns
from pipeline.store.labels import is_import
from sim import InputError, Rules
from sim.cards import BLOCKED, STALLED, STOCK, WASTE
from sim.families import CAUSES
from sim.parsing.values import read_count
from sim.strategies.strategy import StrategySpec

_TIMING_STEP = 5
SAMPLE = 40_000
MEASURES = ("waste", "spaces", "home")


def count_by_pairing(
    connection: DuckDBPyConnection,
    name: str,
    rules: SomeRules,
    strategy: SomeStrategy,
    **parameters: Any,
) -> pl.DataFrame:
    """Run a query that groups by `rules` and `strategy`, over the stored games that match."""
    pairings = stored_pairings(connection, rules, strategy)
    rows = run_query(
        connection, name, examples=EXAMPLES, **as_lists(pairings, strategy), **parameters
    )
    return in_order(rows, pairings)


def with_shares(
    connection: DuckDBPyConnection, rows: pl.DataFrame, count: str, column: str, value: str
) -> pl.DataFrame:
    """Insert `share`, `low` and `high` after a count. The share is of its pairing's total.

    Each row counts the games for which the SQL `value` is the one in its `column`.
    """
    total, later = (
        pl.col(count).sum().over(Pairing._fields),
        rows.columns[rows.columns.index(count) + 1 :],
    )
    weighted = with_weights(connection, rows, value, column)
    shares = weighted.with_columns(**share_columns("share", count, total, pl.col("weight")))
    return finished(connection, shares.select(pl.exclude(later), *later))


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


def has_stock(rules: str) -> bool:
    return "stock" in Rules.parse(rules).position_keys


def require_stock(rules: str) -> None:
    if not has_stock(rules):
        raise InputError(f"This follows games through the stock, and {rules} has none.")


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
    require_stock(pairing.rules)
    events = run_query(connection, "last_progress", examples=EXAMPLES, **pairing._asdict())
    losses = pl.col("losses")
    so_far = with_weights(connection, events, "nullif(won, true)").with_columns(
        so_far=losses.cum_sum().over("event")
    )
    shares = share_columns("share", "so_far", losses.sum().over("event"), pl.col("weight"))
    return finished(
        connection, so_far.select(pl.exclude("so_far", "seeds"), **shares, seeds="seeds")
    )


# What the post-mortems found.
#
# "Fatal" is judged with every card known, so a fatal move need not have been a mistake.


def _has_stock(counts: pl.DataFrame) -> pl.Expr:
    return pl.col("rules").is_in([*filter(has_stock, set(counts["rules"]))])


def _with_draws(counts: pl.DataFrame) -> pl.DataFrame:
    """The numbers of cards drawn are null for a game with no stock."""
    return counts.with_columns(pl.when(_has_stock(counts)).then(pl.col("^.*drawn_after$")))


def postmortem_outcomes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of examined `games` by `outcome`: `dealt-lost`, `thrown-away` or `undecided`.

    `pinned` counts those whose fatal move is known. `least_drawn_after` and `most_drawn_after`
    bound the median number of cards that a game drew once it was lost.
    """
    counts = _with_draws(count_by_pairing(connection, "postmortem_outcomes", rules, strategy))
    return with_shares(connection, counts, "games", "outcome", "outcome")


def fatal_moves(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of known fatal moves of each `kind`.

    `drawn_after` is the median number of cards drawn after the move. Late moves are the easiest to
    prove fatal, so the results are biased towards the end of the game.
    """
    counts = _with_draws(count_by_pairing(connection, "fatal_moves", rules, strategy))
    return with_shares(connection, counts, "games", "kind", "fatal_kind")


def loss_timing(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """What share of the examined `games` were already lost a number of `cards` before their end.

    `surely` counts the games proved lost by then, and `possibly` those not proved winnable. Their
    shares are `at_least` and `at_most`. `low` and `high` are the outer ends of those shares' 95%
    intervals. A game with no stock has no rows.
    """
    counts = count_by_pairing(connection, "loss_timing", rules, strategy, step=_TIMING_STEP)
    counts = counts.filter(_has_stock(counts))
    shares = range_columns(pl.col("surely"), pl.col("possibly"), pl.col("games"), pl.col("weight"))
    weighted = with_weights(connection, counts, "nullif(outcome is null, true)")
    return finished(connection, weighted.select(pl.exclude("seeds"), **shares, seeds="seeds"))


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
    require_stock(parameters["rules"])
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
