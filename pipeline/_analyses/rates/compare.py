"""Two strategies, or two rule sets, on the same deals."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.games.examples import MAX_EXAMPLES
from pipeline._analyses.paired import paired_counts, with_differences
from pipeline._analyses.pairings import Pairing, find_pairing, with_peeks
from pipeline._analyses.queries import require_connection, run_sql, sql_text
from pipeline._statistics import share_columns
from pipeline._store import unpack_moves
from sim import InputError, Rules
from sim._parsing import read_number
from sim._strategies import StrategySpec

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
        | {"seeds": [game["seed"] for game in row["examples"] if game["winner"] == side]}
        for side, other in (("first", "second"), ("second", "first"))
    ]
    frame = pl.DataFrame(rows, schema_overrides={"seeds": pl.List(pl.Int64)})
    return frame.with_columns(**share_columns("share", "deals", pl.lit(row["deals"])))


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
