"""What each rule option changes, from the stored variants of a base game."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.paired import paired_counts, paired_parameters, with_differences
from pipeline.analyses.queries import (
    BASE_GAMES,
    EXAMPLES,
    MAIN_GAMES,
    Pairing,
    SomeRules,
    SomeStrategy,
    find_pairing,
    run_query,
    stored_pairings,
    strategy_label,
    with_peeks,
)
from pipeline.analyses.rates import win_rates, winnability, with_winnable_shares
from pipeline.statistics.intervals import paired_columns, share_columns, wilson_interval
from sim import InputError, Rules
from sim.families import CAUSES, OPTIONS
from sim.parsing.specs import format_value, join_spec
from sim.parsing.values import match_name, require_type
from sim.rules import changed_options
from sim.strategies.registry import FAIR_LEVELS, level_of
from sim.strategies.strategy import StrategySpec

_parsed = lru_cache(maxsize=20_000)(Rules.parse)
_RATE_COLUMNS = ("strategy", "games", "wins", "win_rate", "low", "high")
_SOLVER_COLUMNS = (
    "deals",
    "winnable",
    "unwinnable",
    "unknown",
    "at_least",
    "at_most",
    "low",
    "high",
)


class VariantSet(NamedTuple):
    """A base game and its variants, as played by one strategy."""

    base: Pairing
    variants: list[Pairing]  # in the order of their options and values

    def described(self) -> pl.DataFrame:
        """A row for each variant, with the option that it changes."""
        base = _parsed(self.base.rules)
        rows = [
            (
                base.label,
                pairing.strategy,
                option,
                format_value(value),
                format_value(getattr(base, option)),
                pairing.rules,
            )
            for pairing in self.variants
            for option, value in changes(base.label, pairing.rules).items()
        ]
        names = ("base", "strategy", "option", "value", "base_value", "rules")
        return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def changes(base: str, rules: str) -> dict[str, Any]:
    return changed_options(_parsed(base), _parsed(rules))


def option_value(rules: str, option: str) -> Any:
    return getattr(_parsed(rules), option)


def value_order(value: Any) -> tuple[int, Any]:
    """Numbers first and by size, then the rest as text."""
    return (0, value) if isinstance(value, int) else (1, format_value(value))


def variant_sets(
    connection: DuckDBPyConnection, base: SomeRules, strategy: SomeStrategy
) -> Iterator[VariantSet]:
    """Yield a set for each strategy that has played both the base game and a variant of it.

    With no `base`, each of `BASE_GAMES` is a base game.
    """
    pairings = stored_pairings(connection, strategy=strategy)
    for label in [Rules.parse(base).label] if base else BASE_GAMES:
        for pairing in (pairing for pairing in pairings if pairing.rules == label):
            if variants := one_step_away(pairing, pairings):
                yield VariantSet(pairing, variants)


def variant_order(base: str, rules: str) -> list[tuple[int, tuple[int, Any]]]:
    """A key that sorts rule sets by the options that they change, and then by their values."""
    changed = changes(base, rules).items()
    return [(list(OPTIONS).index(option), value_order(value)) for option, value in changed]


def spec_from(base: str, rules: str) -> str:
    """A rule set written as changes to a base game, even if it is itself a preset."""
    preset = base.partition("+")[0]
    return join_spec(preset, changes(preset, rules))


def one_step_away(base: Pairing, pairings: Sequence[Pairing]) -> list[Pairing]:
    played = (pairing for pairing in pairings if pairing.strategy == base.strategy)
    near = [pairing for pairing in played if len(changes(base.rules, pairing.rules)) == 1]
    return sorted(near, key=lambda pairing: variant_order(base.rules, pairing.rules))


#: An empty set, so that an analysis still returns its columns when no variants are stored.
NO_VARIANTS = VariantSet(Pairing(MAIN_GAMES[0], ""), [])


def option_effects(
    connection: DuckDBPyConnection, base: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each strategy and each rule set that differs from a base game in one option.

    With no `base`, each game of the nightly study is used as a base game. The `option` has this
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
    for variant_set in list(variant_sets(connection, base, strategy)) or [NO_VARIANTS]:
        effects = _effects(connection, variant_set.variants, variant_set.base)
        by_base.setdefault(variant_set.base.rules, []).append(
            variant_set.described().hstack(effects)
        )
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
    named = [
        match_name(name, _parsed(pairing.rules).options, "option")
        for name in (rows, columns)
        if name
    ]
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


def option_levels(
    connection: DuckDBPyConnection, base: Rules | str = "forty-thieves"
) -> pl.DataFrame:
    """One row for a base game and for each rule set that differs from it in one `option`.

    The columns that start `beginner_`, `casual_`, `average_` and `strong_` are those of
    `win_rates`, for the newest stored versions of the strategies of those levels. Those that start
    `perfect_` are of `winnability`. Each is over all of its own stored games, so the samples
    differ, and is null if there are none.
    """
    rates = win_rates(connection).filter(~pl.col("peeks"))
    found = list(variant_sets(connection, base, None))
    variants = pl.concat(variant_set.described() for variant_set in [NO_VARIANTS, *found]).unique(
        "rules"
    )
    label = Rules.parse(base).label
    order = sorted(variants["rules"], key=lambda rules: variant_order(label, rules))
    rows = pl.DataFrame({"rules": [label, *order] if order else []}, {"rules": pl.String})
    rows = rows.join(
        variants.select("rules", "option", "value"), "rules", "left", maintain_order="left"
    )

    players = {level: strategy_label(connection, level) for level in FAIR_LEVELS}
    parts = {
        level: rates.filter(strategy=player).select("rules", *_RATE_COLUMNS)
        for level, player in players.items()
    }
    parts["perfect"] = winnability(connection).select("rules", *_SOLVER_COLUMNS)
    for level, part in parts.items():
        prefixed = part.select("rules", pl.exclude("rules").name.prefix(f"{level}_"))
        rows = rows.join(prefixed, "rules", "left", maintain_order="left")
    return rows.select(pl.lit(label).alias("base"), pl.all()).head(len(rows))


def find_rules(
    connection: DuckDBPyConnection,
    low: float = 0.3,
    high: float = 0.4,
    strategy: SomeStrategy = None,
) -> pl.DataFrame:
    """The rows of `win_rates` whose interval reaches into a range of rates, the surest first.

    `fit` is `sure` if the whole interval lies in the range, `likely` if the rate does, else
    `possible`. Only a player that has won a game, under rules that the solver does not show to be
    too seldom winnable, can fit a range above 0. `strategy` may be a level of play, such as
    `average`, and the column `level` names the level that a row's strategy stands for.
    """
    require_type(low, Real, "low", "a number from 0 to 1")
    require_type(high, Real, "high", "a number from 0 to 1")
    if not 0 <= low <= high <= 1:
        raise InputError(
            f"{low} to {high} is not a range of win rates. Give two numbers from 0 to 1, the "
            "lower one first."
        )
    sure = (pl.col("low") >= low) & (pl.col("high") <= high)
    likely = pl.col("win_rate").is_between(low, high)
    fit = pl.when(sure).then(pl.lit("sure")).when(likely).then(pl.lit("likely"))
    level = pl.col("strategy").map_elements(level_of, pl.String)
    too_hard = winnability(connection).filter(pl.col("high") < low)
    return (
        win_rates(connection, strategy=strategy)
        .join(too_hard, "rules", "anti")
        .filter((pl.col("wins") > 0) | (low == 0))
        .filter(pl.col("low") <= high, pl.col("high") >= low)
        .with_columns(fit=fit.otherwise(pl.lit("possible")), level=level)
        .sort(~sure, ~likely, (pl.col("win_rate") - (low + high) / 2).abs(), "rules", "strategy")
    )


def cause_shifts(
    connection: DuckDBPyConnection, base: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each `cause` under each row of `option_effects`, on the same `deals`.

    `share` is the cause's share of the variant's losses, with a 95% interval from `low` to `high`.
    `base_share` is its share of the base game's losses. `change` is the paired change in the share
    of all deals that are lost to this cause, with an interval from `change_low` to `change_high`.
    """
    chosen = list(variant_sets(connection, base, strategy)) or [NO_VARIANTS]
    return with_peeks(
        connection, pl.concat(_shifts(connection, variant_set) for variant_set in chosen)
    )


def _shifts(connection: DuckDBPyConnection, variant_set: VariantSet) -> pl.DataFrame:
    parameters = paired_parameters(connection, variant_set.variants, variant_set.base)
    cause_pairs = run_query(connection, "cause_shifts", examples=EXAMPLES, **parameters)
    ours, theirs = (pl.col(column).eq_missing(pl.col("name")) for column in ("cause", "base_cause"))

    def deals(where: pl.Expr) -> pl.Expr:
        return pl.col("deals").filter(where).sum()

    counts = (
        cause_pairs.join(pl.DataFrame({"name": list(CAUSES)}).with_row_index("order"), how="cross")
        .group_by("rules", "order", "name")
        .agg(
            deals=pl.col("deals").sum(),
            both=deals(ours & theirs),
            first_only=deals(ours & ~theirs),
            second_only=deals(theirs & ~ours),
            losses=deals(ours),
            all_losses=deals(pl.col("cause").is_not_null()),
            base_losses=deals(pl.col("base_cause").is_not_null()),
            seeds=pl.col("seeds").filter(ours).explode().drop_nulls().sort().head(EXAMPLES),
        )
        .filter(pl.col("losses") + pl.col("second_only") > 0)
        .sort("order")
    )
    paired = paired_columns()
    shifts = counts.select(
        "rules",
        pl.col("name").alias("cause"),
        "deals",
        "losses",
        **share_columns("share", "losses", "all_losses"),
        base_share=((pl.col("both") + pl.col("second_only")) / pl.col("base_losses")).fill_nan(
            None
        ),
        change=paired["difference"],
        change_low=paired["low"],
        change_high=paired["high"],
        settled=paired["settled"],
        seeds="seeds",
    )
    return variant_set.described().join(shifts, on="rules", maintain_order="left_right")
