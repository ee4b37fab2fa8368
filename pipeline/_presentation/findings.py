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
from pipeline._presentation.cells import Row, range_column, whole_percents
from pipeline._presentation.names import describe_option
from pipeline._presentation.numbers import counted, rate_of, share_of
from sim._codes import CAUSES


class Headline(NamedTuple):
    rules: str
    figure: str
    sentence: str  # which goes on from the figure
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


def winnable_headlines(connection: DuckDBPyConnection, rules: str) -> list[Headline]:
    """One, or none if the solver has not played this rule set."""
    return [_winnable(row) for row in winnability(connection, rules).iter_rows(named=True)]


def _winnable(row: Row) -> Headline:
    undecided = f", and did not decide the other {row['unknown']:,}" * bool(row["unknown"])
    return Headline(
        row["rules"],
        whole_percents(row["at_least"], row["at_most"]),
        f"of {counted(row['deals'], 'deal')} can be won with every card known. The solver proved "
        f"{row['winnable']:,} winnable and {row['unwinnable']:,} lost{undecided}.",
        "winnability",
    )


def _about(connection: DuckDBPyConnection, rules: str) -> Iterator[Headline]:
    yield from winnable_headlines(connection, rules)
    fair = fair_ladder(connection, rules)
    if fair.is_empty():
        return
    best = fair.row(0, named=True)
    strategy = best["strategy"]
    yield Headline(
        rules,
        share_of(best["wins"], best["games"]),
        f"of {counted(best['games'], 'deal')} were won by {strategy}, the best player here that "
        f"sees no hidden card. The true rate is probably {range_column().text(best)}.",
        "win_rates",
        strategy,
    )
    for row in causes(connection, rules, strategy).sort("losses").tail(1).iter_rows(named=True):
        where = CAUSES[row["cause"]].title.lower()
        sentence = f"of {strategy}'s losses end with a needed card {where}."
        yield Headline(rules, f"{row['share']:.0%}", sentence, "causes", strategy)
    yield from _largest_effect(connection, rules, fair["strategy"].to_list())


def _largest_effect(
    connection: DuckDBPyConnection, rules: str, strategies: list[str]
) -> Iterator[Headline]:
    """For the best of the players with most variants. Only the likeliest variant is compared."""
    by_player = {family.base.strategy: family for family in families(connection, rules, None)}
    ladder = (by_player[strategy] for strategy in strategies if strategy in by_player)
    for family in sorted(ladder, key=lambda family: -len(family.variants)):
        strategy, rates = family.base.strategy, win_rates(connection, strategy=family.base.strategy)
        [base] = rates.filter(rules=rules).to_dicts()
        distance = pl.max_horizontal(
            pl.col("low") - base["win_rate"], base["win_rate"] - pl.col("high")
        )
        variant = (
            family.described().join(rates, on="rules").sort(distance, "rules").row(-1, named=True)
        )
        counts = paired_counts(connection, [Pairing(variant["rules"], strategy)], family.base)
        for row in with_differences(counts).filter("settled").iter_rows(named=True):
            deals = row["deals"]
            sample = (
                f"the {deals:,} of its {base['games']:,}" if deals < base["games"] else f"{deals:,}"
            )
            yield Headline(
                rules,
                f"{100 * row['difference']:+.0f} points",
                f"is the clearest change from one rule option. {describe_option(variant)} On "
                f"{sample} deals that were played both ways, {strategy} goes from "
                f"{rate_of(row['second_rate'], deals)} to {rate_of(row['first_rate'], deals)}.",
                "option_effects",
                strategy,
            )
            return
