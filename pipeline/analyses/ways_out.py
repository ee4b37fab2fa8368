"""Which losses are real dead ends. The solver is quick at this, so its answers are not stored."""

from functools import lru_cache
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.options import VariantSet, one_step_away
from pipeline.analyses.queries import (
    SomeRules,
    SomeStrategy,
    find_pairing,
    finished,
    run_query,
    stored_pairings,
    with_weights,
)
from pipeline.statistics.intervals import share_columns
from pipeline.store.games import start_of
from pipeline.store.labels import is_import
from pipeline.store.parquet import unpack_line
from sim.parsing.values import read_count, read_flag
from sim.solving.verdicts import WAYS_OUT, way_out

LOSSES_EXAMINED = 100
_MOST_LOSSES = 100_000


def true_dead_ends(
    connection: DuckDBPyConnection,
    base: SomeRules = None,
    strategy: SomeStrategy = None,
    games: int = LOSSES_EXAMINED,
    variants: bool = True,
) -> pl.DataFrame:
    """What the solver finds in the final positions of each strategy's first lost `games`.

    There is a row for each strategy under a base game, and with `variants`, under each rule set
    that differs from it in one `option`. Of the `losses` examined, `no_way_out` counts those proved
    lost, `win_still_there` those that could still be won, and `unknown` the rest. Each of the
    three also has a share with its 95% interval, and its seeds: `no_way_out_share`,
    `no_way_out_low`, `no_way_out_high`, `no_way_out_seeds` and so on.
    """
    label, games = (
        find_pairing(connection, base, strategy or "tips").rules,
        read_count(games, "games", _MOST_LOSSES),
    )
    stored = stored_pairings(connection, strategy=strategy)
    others = stored if read_flag(variants, "variants") else []
    rows = []
    for pairing in (pairing for pairing in stored if pairing.rules == label):
        variant_set = VariantSet(pairing, one_step_away(pairing, others))
        for row in [pairing._asdict() | {"base": label}, *variant_set.described().to_dicts()]:
            rows.append(row | _seeds_by_way_out(connection, row["rules"], pairing.strategy, games))
    schema: dict[str, Any] = dict.fromkeys(
        ("base", "strategy", "option", "value", "rules"), pl.String
    )
    examples = pl.List(pl.String if is_import(strategy) else pl.Int64)
    frame = pl.DataFrame(rows, schema | dict.fromkeys(WAYS_OUT, examples))
    counted = frame.select(
        *schema,
        losses=pl.sum_horizontal(pl.col(WAYS_OUT).list.len().cast(pl.Int64)),
        **{name: pl.col(name).list.len().cast(pl.Int64) for name in WAYS_OUT},
        **{f"{name}_seeds": name for name in WAYS_OUT},
    )
    shares = {
        f"{name}_{part}": column
        for name in WAYS_OUT
        for part, column in share_columns("share", name, "losses", pl.col("weight")).items()
    }
    weighted = with_weights(connection, counted.filter(pl.col("losses") > 0), "nullif(won, true)")
    return finished(connection, weighted.with_columns(**shares))


def _seeds_by_way_out(
    connection: DuckDBPyConnection, rules: str, strategy: str, games: int
) -> dict[str, list[Any]]:
    seeds: dict[str, list[Any]] = {name: [] for name in WAYS_OUT}
    losses = run_query(connection, "first_losses", rules=rules, strategy=strategy, games=games)
    for game, seed, position, line in losses.iter_rows():
        seeds[_way_out_after(rules, seed, position, line)].append(game)
    return seeds


@lru_cache(maxsize=20_000)
def _way_out_after(rules: str, seed: int | None, position: str | None, line: bytes) -> str:
    return way_out(start_of(rules, seed, position)._after(unpack_line(line)))
