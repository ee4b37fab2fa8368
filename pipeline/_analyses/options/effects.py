"""What each rule option is worth."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.options.variants import (
    NO_FAMILY,
    changes,
    families,
    option_value,
    value_order,
)
from pipeline._analyses.paired import paired_counts, with_differences
from pipeline._analyses.pairings import (
    Pairing,
    SomeRules,
    SomeStrategy,
    find_pairing,
    stored_pairings,
    with_peeks,
)
from pipeline._analyses.rates.winnability import with_winnable_shares
from pipeline._statistics import wilson_interval
from sim import InputError, Rules
from sim._parsing import format_value, match_name
from sim._rules import OPTIONS
from sim._strategies import StrategySpec


def option_effects(
    connection: DuckDBPyConnection, base: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each strategy and each rule set that differs from a base game in one option.

    With no `base`, both Forty Thieves and Robie are used as base games. The `option` has this
    `value` in place of its `base_value`. All figures are over the `deals` that the strategy played
    under both rule sets. They are `win_rate`, with an interval from `low` to `high`; `base_rate`;
    the paired `change`, from `change_low` to `change_high`; and likewise `home_change`, in cards.
    `settled` and `more_deals` are as in `compare`. `gained` counts the deals won only with the
    option, and `lost` those won only without it. `gained_seeds` and `lost_seeds` give examples.

    The last columns say whether the option changes how many deals can be won at all. Of the
    `solved_deals` that the solver has played with the option, the share that can be won is from
    `winnable_at_least` to `winnable_at_most`, or allowing for chance from `winnable_low` to
    `winnable_high`. On those deals the base game has `base_winnable_at_least` and
    `base_winnable_at_most`. With no such deals, the shares are null.
    """
    by_base: dict[str, list[pl.DataFrame]] = {}
    for family in list(families(connection, base, strategy)) or [NO_FAMILY]:
        effects = _effects(connection, family.variants, family.base)
        by_base.setdefault(family.base.rules, []).append(family.described().hstack(effects))
    frames = [
        with_winnable_shares(connection, pl.concat(parts), rules)
        for rules, parts in by_base.items()
    ]
    return with_peeks(connection, pl.concat(frames).filter(pl.col("deals") > 0))


def option_grid(
    connection: DuckDBPyConnection,
    base: Rules | str = "forty-thieves",
    strategy: StrategySpec = "tips",
    rows: str | None = None,
    columns: str | None = None,
) -> pl.DataFrame:
    """One row for each stored combination of two options, with the figures of `option_effects`.

    A cell is at a `row_value` of the `row_option` and a `column_value` of the `column_option`.
    Options that are not named are chosen so that the grid is fullest. `interaction` is how far the
    `change` exceeds the sum of the two options' changes alone, where all three are known.
    """
    pairing = find_pairing(connection, base, strategy)
    named = [match_name(name, OPTIONS, "option") for name in (rows, columns) if name]
    if len(set(named)) < len(named):
        raise InputError(f"A grid needs two options, but both are {named[0]}. Change one.")
    pairs = (pair for pair in option_pairs(connection, *pairing) if set(named) <= set(pair))
    pair = list(dict.fromkeys([*named, *next(pairs, ())]))
    cells = [
        cell
        for cell in stored_pairings(connection, strategy=pairing.strategy)
        if len(pair) == 2 and set(changes(pairing.rules, cell.rules)) <= set(pair)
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
        (
            *pairing,
            *(x for name in pair for x in (name, format_value(option_value(rules, name)))),
            rules,
        )
        for rules, _ in cells
    ]
    grid = pl.DataFrame(described, dict.fromkeys(names, pl.String), orient="row")
    grid = grid.hstack(_effects(connection, cells, pairing)).filter(pl.col("deals") > 0)
    grid = grid.with_columns(interaction=_interaction(pairing, pair))
    return with_peeks(connection, with_winnable_shares(connection, grid, pairing.rules))


def option_pairs(connection: DuckDBPyConnection, base: str, strategy: str) -> list[tuple[str, ...]]:
    """The pairs of options that have been changed together, with the best grid first.

    Grids are ranked by the length of their shorter side, and then by their number of stored cells.
    """
    grids: dict[tuple[str, ...], list[tuple[Any, ...]]] = {}
    for rules, _ in stored_pairings(connection, None, strategy):
        if len(changed := changes(base, rules)) == 2:
            grids.setdefault(tuple(changed), []).append(tuple(changed.values()))

    def size(pair: tuple[str, ...]) -> tuple[int, int]:
        return min(len(set(values)) for values in zip(*grids[pair], strict=True)), len(grids[pair])

    return sorted(grids, key=size, reverse=True)


def _effects(
    connection: DuckDBPyConnection, variants: list[Pairing], base: Pairing
) -> pl.DataFrame:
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


def _interaction(base: Pairing, pair: list[str]) -> pl.Expr:
    if len(pair) < 2:
        return pl.lit(None, pl.Float64)
    same_row, same_column = (
        pl.col(f"{axis}_value") == format_value(option_value(base.rules, option))
        for axis, option in zip(("row", "column"), pair, strict=True)
    )
    row_alone = pl.col("change").filter(same_column).first().over("row_value")
    column_alone = pl.col("change").filter(same_row).first().over("column_value")
    return pl.when(~same_row & ~same_column).then(pl.col("change") - row_alone - column_alone)
