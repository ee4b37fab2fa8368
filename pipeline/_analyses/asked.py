"""Narrowing an analysis to the games that a study asked for, whatever else is stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

if TYPE_CHECKING:
    from pipeline._study.study import Request

Asked: TypeAlias = "Sequence[Request] | None"


def as_frame(requests: Sequence["Request"]) -> pl.DataFrame:
    return pl.DataFrame(
        [(r.rules.label, r.strategy.label, r.seeds[0], r.seeds[-1]) for r in requests],
        schema={"rules": pl.String, "strategy": pl.String, "low": pl.Int64, "high": pl.Int64},
        orient="row",
    )


def restricted(connection: DuckDBPyConnection, view: str, requests: Asked) -> str:
    """SQL for the rows of `games` or `verdicts` that lie in the requests, or for all of them."""
    if requests is None:
        return view
    connection.register("asked", as_frame(requests))
    keys = ["rules", "strategy"] if view == "games" else ["rules"]
    matching = " and ".join(f"{view}.{key} = asked.{key}" for key in keys)
    return f"(from {view} semi join asked on {matching} and seed between asked.low and asked.high)"
