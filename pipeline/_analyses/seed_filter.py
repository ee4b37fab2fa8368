"""Narrowing an analysis to the games that a study requested, whatever else is stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

if TYPE_CHECKING:
    from pipeline._study import Request

SeedFilter: TypeAlias = "Sequence[Request] | None"


def as_frame(requests: Sequence["Request"]) -> pl.DataFrame:
    return pl.DataFrame(
        [(r.rules.label, r.strategy.label, r.seeds[0], r.seeds[-1]) for r in requests],
        schema={"rules": pl.String, "strategy": pl.String, "low": pl.Int64, "high": pl.Int64},
        orient="row",
    )


def restricted(connection: DuckDBPyConnection, view: str, requests: SeedFilter) -> str:
    """SQL for the rows of `games` or `verdicts` that lie in the requests, or for all of them."""
    if requests is None:
        return view
    if not requests:
        return f"(from {view} limit 0)"
    connection.register("requested", as_frame(requests))
    keys = ["rules", "strategy"] if view == "games" else ["rules"]
    matching = " and ".join(f"{view}.{key} = requested.{key}" for key in keys)
    inside = "seed between requested.low and requested.high"
    return f"(from {view} semi join requested on {matching} and {inside})"
