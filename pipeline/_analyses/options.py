"""What each rule option is worth."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.paired import paired_counts, with_differences
from pipeline._analyses.sides import (
    Side,
    SomeRules,
    SomeStrategy,
    side_of,
    stored_sides,
    with_peeks,
)
from pipeline._analyses.statistics import wilson_interval
from pipeline._analyses.variants import NO_FAMILY, changes, families, option_value, value_order
from pipeline._analyses.win_rates import win_rates
from pipeline._analyses.winnability import with_winnable_shares
from sim import InputError, Rules, Strategy
from sim._rules import OPTIONS
from sim._spelling import match_name, spell


def option_effects(
    connection: DuckDBPyConnection, base: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each strategy and each rule set that differs from a base game in one option.

    With no `base`, both Forty Thieves and Robie are. The `option` has this `value` in place of its
    `base_value`. All figures are over the `deals` that the strategy played under both rule sets:
    `win_rate` from `low` to `high`, `base_rate`, the paired `change` from `change_low` to
    `change_high`, and likewise `home_change`, in cards. `settled` and `more_deals` are as in
    `compare`. `gained` and `lost` count the deals that the option turned, with examples in
    `gained_seeds` and `lost_seeds`.

    The last columns say whether the option changes the deals themselves. Of the `solved_deals` that
    the solver has played with the option, the share that can be won is from `winnable_at_least` to
    `winnable_at_most`, or allowing for chance from `winnable_low` to `winnable_high`. On those
    deals the base game has `base_winnable_at_least` and `base_winnable_at_most`. With no such
    deals, the shares are null.
    """
    frames = []
    for family in list(families(connection, base, strategy)) or [NO_FAMILY]:
        effects = _effects(connection, family.variants, family.base)
        described = family.described().hstack(effects)
        frames.append(with_winnable_shares(connection, described, family.base.rules))
    return with_peeks(connection, pl.concat(frames).filter(pl.col("deals") > 0))


def option_grid(
    connection: DuckDBPyConnection,
    base: Rules | str = "forty-thieves",
    strategy: Strategy | str = "tips",
    rows: str | None = None,
    columns: str | None = None,
) -> pl.DataFrame:
    """One row for each stored combination of two options, with the figures of `option_effects`.

    A cell is at a `row_value` of the `row_option` and a `column_value` of the `column_option`.
    Options that are not named are chosen so that the grid is fullest. `interaction` is how far the
    `change` exceeds the sum of the two options' changes alone, where all three are known.
    """
    side = side_of(connection, base, strategy)
    named = [match_name(name, OPTIONS, "option") for name in (rows, columns) if name]
    if len(set(named)) < len(named):
        raise InputError(f"A grid needs two options, but both are {named[0]}. Change one.")
    pairs = (pair for pair in option_pairs(connection, *side) if set(named) <= set(pair))
    pair = list(dict.fromkeys([*named, *next(pairs, ())]))
    cells = [
        cell
        for cell in stored_sides(connection, strategy=side.strategy)
        if len(pair) == 2 and set(changes(side.rules, cell.rules)) <= set(pair)
    ]
    pair = pair[::-1] if columns and not rows else pair
    cells.sort(key=lambda cell: [value_order(option_value(cell.rules, name)) for name in pair])
    names = (
        "base",
        "strategy",
        "row_option",
        "row_value",
        "column_option",
        "column_value",
        "rules",
    )
    described = [
        (*side, *(x for name in pair for x in (name, spell(option_value(rules, name)))), rules)
        for rules, _ in cells
    ]
    grid = pl.DataFrame(described, dict.fromkeys(names, pl.String), orient="row")
    grid = grid.hstack(_effects(connection, cells, side)).filter(pl.col("deals") > 0)
    grid = grid.with_columns(interaction=_interaction(side, pair))
    return with_peeks(connection, with_winnable_shares(connection, grid, side.rules))


def option_pairs(connection: DuckDBPyConnection, base: str, strategy: str) -> list[tuple[str, ...]]:
    """The pairs of options that have been changed together, the squarest and fullest grid first."""
    grids: dict[tuple[str, ...], list[tuple[Any, ...]]] = {}
    for rules, _ in stored_sides(connection, None, strategy):
        if len(changed := changes(base, rules)) == 2:
            grids.setdefault(tuple(changed), []).append(tuple(changed.values()))

    def size(pair: tuple[str, ...]) -> tuple[int, int]:
        return min(len(set(values)) for values in zip(*grids[pair], strict=True)), len(grids[pair])

    return sorted(grids, key=size, reverse=True)


def find_rules(
    connection: DuckDBPyConnection,
    low: float = 0.3,
    high: float = 0.4,
    strategy: SomeStrategy = None,
) -> pl.DataFrame:
    """The rows of `win_rates` whose interval reaches into a range of rates, the surest first.

    `fit` is `sure` if the whole interval lies in the range, `likely` if the rate does, else
    `possible`.
    """
    if not 0 <= low <= high <= 1:
        raise InputError(f"{low} to {high} is no range of rates. Give two from 0 to 1, low first.")
    sure = (pl.col("low") >= low) & (pl.col("high") <= high)
    likely = pl.col("win_rate").is_between(low, high)
    fit = pl.when(sure).then(pl.lit("sure")).when(likely).then(pl.lit("likely"))
    return (
        win_rates(connection, strategy=strategy)
        .filter(pl.col("low") <= high, pl.col("high") >= low)
        .with_columns(fit=fit.otherwise(pl.lit("possible")))
        .sort(~sure, ~likely, (pl.col("win_rate") - (low + high) / 2).abs(), "rules", "strategy")
    )


def _effects(connection: DuckDBPyConnection, variants: list[Side], base: Side) -> pl.DataFrame:
    low, high = wilson_interval(pl.col("both") + pl.col("first_only"), pl.col("deals"))
    return with_differences(paired_counts(connection, variants, base)).select(
        "deals",
        win_rate="first_rate",
        low=low,
        high=high,
        base_rate="second_rate",
        change="difference",
        change_low="low",
        change_high="high",
        settled="settled",
        more_deals="more_deals",
        home_change="home_difference",
        home_low="home_low",
        home_high="home_high",
        gained="first_only",
        lost="second_only",
        gained_seeds="first_seeds",
        lost_seeds="second_seeds",
    )


def _interaction(base: Side, pair: list[str]) -> pl.Expr:
    if len(pair) < 2:
        return pl.lit(None, pl.Float64)
    same_row, same_column = (
        pl.col(f"{axis}_value") == spell(option_value(base.rules, option))
        for axis, option in zip(("row", "column"), pair, strict=True)
    )
    row_alone = pl.col("change").filter(same_column).first().over("row_value")
    column_alone = pl.col("change").filter(same_row).first().over("column_value")
    return pl.when(~same_row & ~same_column).then(pl.col("change") - row_alone - column_alone)
