"""How each rule option changes the causes of losses."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.options.variants import NO_FAMILY, Family, families
from pipeline._analyses.paired import paired_parameters
from pipeline._analyses.pairings import SomeRules, SomeStrategy, with_peeks
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._statistics import paired_columns, share_columns
from sim._codes import CAUSES


def cause_shifts(
    connection: DuckDBPyConnection, base: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each `cause` under each row of `option_effects`, on the same `deals`.

    `share` is the cause's share of the variant's losses, with a 95% interval from `low` to `high`.
    `base_share` is its share of the base game's losses. `change` is the paired change in the share
    of all deals that are lost to this cause, with an interval from `change_low` to `change_high`.
    """
    chosen = list(families(connection, base, strategy)) or [NO_FAMILY]
    return with_peeks(connection, pl.concat(_shifts(connection, family) for family in chosen))


def _shifts(connection: DuckDBPyConnection, family: Family) -> pl.DataFrame:
    parameters = paired_parameters(connection, family.variants, family.base)
    turns = run_query(connection, "cause_shifts", examples=EXAMPLES, **parameters)
    ours, theirs = (pl.col(column).eq_missing(pl.col("name")) for column in ("cause", "base_cause"))

    def deals(where: pl.Expr) -> pl.Expr:
        return pl.col("deals").filter(where).sum()

    counts = (
        turns.join(pl.DataFrame({"name": list(CAUSES)}).with_row_index("order"), how="cross")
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
