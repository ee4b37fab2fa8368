"""Two strategies, or two rule sets, on the same deals."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import answer, query
from pipeline._analyses.paired import paired_counts, with_differences
from pipeline._analyses.sides import Side, side_of, with_peeks
from pipeline._analyses.statistics import share_columns
from pipeline._store.schema import unpack_line
from sim import InputError, Rules, Strategy
from sim._notation import move_from_code

Pairing = tuple[Rules | str, Strategy | str]
_EXAMPLE = pl.Struct(
    {
        "seed": pl.Int64,
        "winner": pl.String,
        "ply": pl.Int32,
        "first_move": pl.String,
        "second_move": pl.String,
    }
)


def compare(
    connection: DuckDBPyConnection, first: Pairing, second: Pairing, examples: int = 3
) -> pl.DataFrame:
    """One row that sets two (rules, strategy) pairs side by side, on the deals that both played.

    It has each side's `_rules`, `_strategy`, `_peeks` and `_rate`; the counts `deals`, `both`,
    `first_only` and `second_only`; the `difference`, first less second, with its 95% interval from
    `low` to `high`; whether that has `settled` which is better, else about how many `more_deals`
    would; and the `home_difference` from `home_low` to `home_high`. `examples` lists, for each
    side, the first deals that it alone won, with the `ply` at which the two games part and each
    one's move there.
    """
    if isinstance(first, str) or isinstance(second, str):
        raise InputError('Each side is a rule set and a strategy. Write it like ("robie", "tips").')
    sides = side_of(connection, *first), side_of(connection, *second)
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
        pl.exclude("first_seeds", "second_seeds", *Side._fields),
        examples=pl.Series([listed], dtype=pl.List(_EXAMPLE)),
    )


def lone_wins(comparison: pl.DataFrame) -> pl.DataFrame:
    """From `compare`, a row for each side: the `deals` that it alone won, and their `share`."""
    [row] = comparison.to_dicts()
    rows = [
        {key: row[f"{side}_{key}"] for key in Side._fields}
        | {"rival": row[f"{other}_strategy"], "deals": row[f"{side}_only"]}
        | {"seeds": [game["seed"] for game in row["examples"] if game["winner"] == side]}
        for side, other in (("first", "second"), ("second", "first"))
    ]
    frame = pl.DataFrame(rows, schema_overrides={"seeds": pl.List(pl.Int64)})
    return frame.with_columns(**share_columns("share", "deals", pl.lit(row["deals"])))


def verdict_in_words(row: Mapping[str, Any], first: str, second: str) -> str:
    if row["settled"]:
        return f"Settled: {first if row['difference'] > 0 else second} wins more often."
    if row["more_deals"]:
        return f"Not settled: a gap of this size needs about {row['more_deals']:,} more deals."
    return "Not settled: neither side is ahead."


def parting_ply(first: Sequence[Any], second: Sequence[Any]) -> int | None:
    """The first ply at which two lines differ, if they do."""
    pairs = enumerate(zip_longest(first, second), 1)
    return next((ply for ply, (ours, theirs) in pairs if ours != theirs), None)


def _partings(
    connection: DuckDBPyConnection, sides: Sequence[Side], seeds: list[int]
) -> dict[int, dict[str, Any]]:
    if not seeds:
        return {}
    sql = query("lines").format(seeds=", ".join(map(str, seeds)))
    first, second = (dict(answer(connection, sql, side._asdict()).rows()) for side in sides)
    partings = {}
    for seed in seeds:
        lines = [list(map(move_from_code, unpack_line(side[seed]))) for side in (first, second)]
        ply = parting_ply(*lines)
        moves = [str(line[ply - 1]) if ply and ply <= len(line) else None for line in lines]
        partings[seed] = {"ply": ply, "first_move": moves[0], "second_move": moves[1]}
    return partings
