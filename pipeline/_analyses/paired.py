"""Setting games side by side on the same deals."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import EXAMPLES, ask
from pipeline._analyses.sides import Side, as_lists
from pipeline._analyses.statistics import mean_interval, paired_columns

_COUNTS = ("deals", "both", "first_only", "second_only")


def pairing(connection: DuckDBPyConnection, firsts: Sequence[Side], second: Side) -> dict[str, Any]:
    """A paired query's parameters. With the bounds, no side is read past the other's seeds."""
    sides = as_lists(firsts) | second._asdict()
    low, high = ask(connection, "shared_seeds", **sides).row(0)
    return sides | {"low": low, "high": high}


def paired_counts(
    connection: DuckDBPyConnection, firsts: Sequence[Side], second: Side, examples: int = EXAMPLES
) -> pl.DataFrame:
    """A row for each of `firsts`, in order, over the deals that it shares with `second`."""
    parameters = pairing(connection, firsts, second)
    counts = ask(connection, "paired", examples=max(examples, 1), **parameters)
    order = pl.DataFrame(list(firsts), dict.fromkeys(Side._fields, pl.String), orient="row")
    return order.join(counts, on=Side._fields, how="left", maintain_order="left").with_columns(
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
