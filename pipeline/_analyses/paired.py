"""Paired comparisons: the games of two pairings, called sides, on the same deals."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import Pairing, as_lists
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._statistics import mean_interval, paired_columns

_COUNTS = ("deals", "both", "first_only", "second_only")


def paired_parameters(
    connection: DuckDBPyConnection, firsts: Sequence[Pairing], second: Pairing
) -> dict[str, Any]:
    """The parameters of a paired query. `low` and `high` limit it to the seeds the sides share."""
    pairings = as_lists(firsts) | second._asdict()
    low, high = run_query(connection, "shared_seeds", **pairings).row(0)
    return pairings | {"low": low, "high": high}


def paired_counts(
    connection: DuckDBPyConnection,
    firsts: Sequence[Pairing],
    second: Pairing,
    examples: int = EXAMPLES,
) -> pl.DataFrame:
    """A row for each of `firsts`, in order, over the deals that it shares with `second`."""
    parameters = paired_parameters(connection, firsts, second)
    counts = run_query(connection, "paired", examples=max(examples, 1), **parameters)
    order = pl.DataFrame(list(firsts), dict.fromkeys(Pairing._fields, pl.String), orient="row")
    return order.join(counts, on=Pairing._fields, how="left", maintain_order="left").with_columns(
        pl.col(_COUNTS).fill_null(0),
        pl.col("first_seeds", "second_seeds").fill_null([]).list.head(examples),
    )


def with_differences(counts: pl.DataFrame) -> pl.DataFrame:
    """Add the rates and intervals to paired counts. With no deals, they are null."""
    low, high = mean_interval(pl.col("home_difference"), pl.col("home_deviation"), pl.col("deals"))
    return counts.select(
        pl.exclude("home_difference", "home_deviation"),
        **paired_columns(),
        home_difference="home_difference",
        home_low=low,
        home_high=high,
    )
