"""Paired comparisons: the games of two pairings, called sides, on the same deals."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.games import MAX_EXAMPLES
from pipeline.analyses.queries import (
    EXAMPLES,
    Pairing,
    as_lists,
    find_pairing,
    require_connection,
    run_query,
    run_sql,
    sql_text,
    with_peeks,
)
from pipeline.statistics.intervals import mean_interval, paired_columns, share_columns
from pipeline.store.parquet import unpack_moves
from sim import InputError, Rules
from sim.parsing.values import read_number
from sim.strategies.strategy import StrategySpec

_COUNTS = ("deals", "both", "first_only", "second_only")
PairingSpec = tuple[Rules | str, StrategySpec]
_EXAMPLE = pl.Struct(
    {
        "seed": pl.Int64,
        "winner": pl.String,
        "ply": pl.Int32,
        "first_move": pl.String,
        "second_move": pl.String,
    }
)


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


def compare(
    connection: DuckDBPyConnection, first: PairingSpec, second: PairingSpec, examples: int = 3
) -> pl.DataFrame:
    """One row that compares two (rules, strategy) pairs on the deals that both played.

    Each side has columns that end in `_rules`, `_strategy`, `_peeks` and `_rate`. The counts are
    `deals`, `both`, `first_only` and `second_only`. `difference` is the first win rate minus the
    second, with a 95% interval from `low` to `high`. `settled` says whether that shows which side
    is better; if not, `more_deals` estimates how many more deals would. `home_difference` has an
    interval from `home_low` to `home_high`. `examples` lists the first deals that only one side
    won, for each side, with the `ply` at which the two games diverge and each side's move there.
    """
    require_connection(connection)
    examples = read_number(examples, "examples", 0, MAX_EXAMPLES)
    if not all(isinstance(side, tuple | list) and len(side) == 2 for side in (first, second)):
        raise InputError('Each side is a rule set and a strategy. Write it like ("robie", "tips").')
    sides = find_pairing(connection, *first), find_pairing(connection, *second)
    counts = paired_counts(connection, sides[:1], sides[1], examples)
    seeds = {side: counts[f"{side}_seeds"][0].to_list() for side in ("first", "second")}
    partings = _partings(connection, sides, seeds["first"] + seeds["second"])
    listed = [
        {"seed": seed, "winner": side} | partings[seed] for side in seeds for seed in seeds[side]
    ]
    named = with_peeks(connection, pl.DataFrame(sides))
    return with_differences(counts).select(
        *named[0].select(pl.all().name.prefix("first_")),
        *named[1].select(pl.all().name.prefix("second_")),
        pl.exclude("first_seeds", "second_seeds", *Pairing._fields),
        examples=pl.Series([listed], dtype=pl.List(_EXAMPLE)),
    )


def exclusive_wins(comparison: pl.DataFrame) -> pl.DataFrame:
    """From `compare`, a row for each side: the `deals` that it alone won, and their `share`."""
    [row] = comparison.to_dicts()
    rows = [
        {key: row[f"{side}_{key}"] for key in Pairing._fields}
        | {"rival": row[f"{other}_strategy"], "deals": row[f"{side}_only"]}
        for side, other in (("first", "second"), ("second", "first"))
    ]
    return pl.DataFrame(rows).with_columns(**share_columns("share", "deals", pl.lit(row["deals"])))


def parting_ply(first: Sequence[Any], second: Sequence[Any]) -> int | None:
    """The first ply at which two lists of moves differ, or None if they are the same."""
    pairs = enumerate(zip_longest(first, second), 1)
    return next((ply for ply, (ours, theirs) in pairs if ours != theirs), None)


def _partings(
    connection: DuckDBPyConnection, sides: Sequence[Pairing], seeds: list[int]
) -> dict[int, dict[str, Any]]:
    if not seeds:
        return {}
    sql = sql_text("lines").format(seeds=", ".join(map(str, seeds)))
    first, second = (dict(run_sql(connection, sql, side._asdict()).rows()) for side in sides)
    partings = {}
    for seed in seeds:
        lines = [unpack_moves(side[seed]) for side in (first, second)]
        ply = parting_ply(*lines)
        moves = [str(line[ply - 1]) if ply and ply <= len(line) else None for line in lines]
        partings[seed] = {"ply": ply, "first_move": moves[0], "second_move": moves[1]}
    return partings
