"""How lost games end, and why."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import EXAMPLES, ask
from pipeline._analyses.paired import pairing
from pipeline._analyses.sides import (
    SomeRules,
    SomeStrategy,
    side_of,
    with_peeks,
)
from pipeline._analyses.statistics import paired_columns, share_columns
from pipeline._analyses.tallies import by_side, with_shares
from pipeline._analyses.variants import NO_FAMILY, Family, families
from sim import Rules, Strategy
from sim._codes import BLOCKED, CAUSES, STALLED


def dead_ends(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for the `losses` of each strategy under each rule set.

    It counts those that ended `blocked` and `stalled` and that had `never_a_space`, and gives the
    means of columns of `games`, such as `mean_home` and `mean_last_space_ply`.
    """
    return by_side(connection, "dead_ends", rules, strategy, blocked=BLOCKED, stalled=STALLED)


def causes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each `cause` of each strategy's losses under each rule set.

    Its `share` of them runs from `low` to `high`. `mean_depth` is of the key card's nearest copy.
    """
    return with_shares(by_side(connection, "causes", rules, strategy), "losses")


def blocking_ranks(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """Like `causes`, by the `rank` of the key card, at which the most backward suit stopped."""
    ranks = by_side(connection, "blocking_ranks", rules, strategy)
    return with_shares(ranks, "losses")


def last_progress(
    connection: DuckDBPyConnection,
    rules: Rules | str = "forty-thieves",
    strategy: Strategy | str = "tips",
) -> pl.DataFrame:
    """Where in the stock games die.

    A row counts the `losses` whose last `event` of a kind, `card home` or `empty column`, came with
    so many cards in the `stock`; a null means never. `share`, from `low` to `high`, is of all those
    that had had their last by then.
    """
    side = side_of(connection, rules, strategy)
    events = ask(connection, "last_progress", examples=EXAMPLES, **side._asdict())
    losses = pl.col("losses")
    so_far = events.with_columns(so_far=losses.cum_sum().over("event"))
    shares = share_columns("share", "so_far", losses.sum().over("event"))
    return with_peeks(
        connection, so_far.select(pl.exclude("so_far", "seeds"), **shares, seeds="seeds")
    )


def cause_shifts(
    connection: DuckDBPyConnection, base: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each `cause` under each row of `option_effects`, on the same `deals`.

    `share`, from `low` to `high`, is the cause's part of the variant's losses, and `base_share` of
    the base game's. `change`, from `change_low` to `change_high`, is the paired change in the part
    of all deals that are lost to it.
    """
    chosen = list(families(connection, base, strategy)) or [NO_FAMILY]
    return with_peeks(connection, pl.concat(_shifts(connection, family) for family in chosen))


def _shifts(connection: DuckDBPyConnection, family: Family) -> pl.DataFrame:
    parameters = pairing(connection, family.variants, family.base)
    turns = ask(connection, "cause_shifts", examples=EXAMPLES, **parameters)
    ours, theirs = (pl.col(side).eq_missing(pl.col("name")) for side in ("cause", "base_cause"))

    def deals(where: pl.Expr) -> pl.Expr:
        return pl.col("deals").filter(where).sum()

    counts = (
        turns.join(pl.DataFrame({"name": CAUSES}).with_row_index("order"), how="cross")
        .group_by("rules", "order", "name")
        .agg(
            deals=pl.col("deals").sum(),
            both=deals(ours & theirs),
            first_only=deals(ours & ~theirs),
            second_only=deals(theirs & ~ours),
            losses=deals(ours),
            all_losses=deals(pl.col("cause").is_not_null()),
            base_losses=deals(pl.col("base_cause").is_not_null()),
            seeds=pl.col("seeds").filter(ours).explode().drop_nulls().sort().head(EXAMPLES),
        )
        .filter(pl.col("losses") + pl.col("second_only") > 0)
        .sort("order")
    )
    paired = paired_columns()
    shifts = counts.select(
        "rules",
        pl.col("name").alias("cause"),
        "deals",
        "losses",
        **share_columns("share", "losses", "all_losses"),
        base_share=((pl.col("both") + pl.col("second_only")) / pl.col("base_losses")).fill_nan(
            None
        ),
        change=paired["difference"],
        change_low=paired["low"],
        change_high=paired["high"],
        settled=paired["settled"],
        seeds="seeds",
    )
    return family.described().join(shifts, on="rules", maintain_order="left_right")
