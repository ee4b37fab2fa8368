"""The main findings of a store, as sentences."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import (
    MAIN_GAMES,
    Pairing,
    causes,
    families,
    paired_counts,
    stored_pairings,
    win_rates,
    winnability,
    with_differences,
)
from pipeline._presentation.numbers import percent
from sim._codes import CAUSES


class Headline(NamedTuple):
    rules: str
    figure: str
    sentence: str
    analysis: str  # that has the evidence
    strategy: str | None = None


def headlines(connection: DuckDBPyConnection) -> list[Headline]:
    return [line for rules in leading_games(connection) for line in _about(connection, rules)]


def leading_games(connection: DuckDBPyConnection) -> list[str]:
    """The two main games, or else the most played."""
    stored = list(dict.fromkeys(pairing.rules for pairing in stored_pairings(connection)))
    return [rules for rules in MAIN_GAMES if rules in stored] or stored[:2]


def fair_ladder(connection: DuckDBPyConnection, rules: str) -> pl.DataFrame:
    """Fair players' win rates, the surely best first, so that a lucky few games do not lead."""
    return win_rates(connection, rules).filter(peeks=False).sort("low", "games").reverse()


def _about(connection: DuckDBPyConnection, rules: str) -> Iterator[Headline]:
    for row in winnability(connection, rules).iter_rows(named=True):
        yield Headline(
            rules,
            percent(row["at_least"]),
            f"of {row['deals']:,} deals are proved winnable with every card known, and "
            f"{percent(1 - row['at_most'])} are proved lost.",
            "winnability",
        )
    fair = fair_ladder(connection, rules)
    if fair.is_empty():
        return
    best = fair.row(0, named=True)
    strategy = best["strategy"]
    yield Headline(
        rules,
        percent(best["win_rate"]),
        f"of {best['games']:,} deals are won by the best fair player, {strategy} "
        f"({percent(best['low'])} to {percent(best['high'])}).",
        "win_rates",
        strategy,
    )
    for row in causes(connection, rules, strategy).sort("losses").tail(1).iter_rows(named=True):
        where = CAUSES[row["cause"]].title.lower()
        sentence = f"of its losses end with the card that a suit needs {where}."
        yield Headline(rules, percent(row["share"]), sentence, "causes", strategy)
    yield from _weightiest_option(connection, rules, fair["strategy"].to_list())


def _weightiest_option(
    connection: DuckDBPyConnection, rules: str, strategies: list[str]
) -> Iterator[Headline]:
    """For the best of the players with most variants. Only the likeliest one is paired."""
    by_player = {family.base.strategy: family for family in families(connection, rules, None)}
    ladder = (by_player[strategy] for strategy in strategies if strategy in by_player)
    for family in sorted(ladder, key=lambda family: -len(family.variants)):
        strategy, changed = family.base.strategy, family.described()
        rates = win_rates(connection, strategy=strategy)
        base = rates.filter(rules=rules)["win_rate"].item()
        distance = pl.max_horizontal(pl.col("low") - base, base - pl.col("high"))
        variant = changed.join(rates, on="rules").sort(distance, "rules").row(-1, named=True)
        counts = paired_counts(connection, [Pairing(variant["rules"], strategy)], family.base)
        for row in with_differences(counts).filter("settled").iter_rows(named=True):
            yield Headline(
                rules,
                f"{100 * row['difference']:+.0f} points",
                f"is the clearest change from one option: {variant['option']}={variant['value']} "
                f"takes {strategy} from {percent(row['second_rate'])} to "
                f"{percent(row['first_rate'])}.",
                "option_effects",
                strategy,
            )
            return
