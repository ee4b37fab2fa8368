"""The main findings of a store as sentences."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.losses import causes
from pipeline.analyses.options import variant_sets
from pipeline.analyses.paired import paired_counts, with_differences
from pipeline.analyses.queries import BASE_GAMES, Pairing, stored_pairings
from pipeline.analyses.rates import win_rates, winnability
from pipeline.presentation.cells import (
    NOT_KNOWN,
    TOO_FEW,
    Row,
    is_rough,
    is_too_wide,
    points,
    range_column,
    rate_of,
    share_of,
    whole_percent,
    winnable_share,
)
from pipeline.presentation.charts.options import variant_label
from pipeline.presentation.names import describe_option
from pipeline.wording import counted, player_name
from sim.families import CAUSES

_TOO_FEW_YET = TOO_FEW.capitalize()
_FEWEST_SOLVED = 10
_MOST_UNKNOWN = 0.1  # of the deals, beyond which the decided ones do not speak for them all


class Headline(NamedTuple):
    rules: str
    figure: str
    sentence: str  # which continues from the figure
    analysis: str  # that has the evidence
    strategy: str | None = None
    is_rough: bool = False

    def __str__(self) -> str:
        return f"{self.figure} {self.sentence}{' Still counting.' * self.is_rough}"


def headlines(connection: DuckDBPyConnection, rules: str | None = None) -> list[Headline]:
    """About one rule set, or else about the leading games."""
    rule_sets = [rules] if rules else leading_games(connection)
    return [line for each in rule_sets for line in _about(connection, each)]


def leading_games(connection: DuckDBPyConnection) -> list[str]:
    """The base games that are stored, or else the most played."""
    return _leading([pairing.rules for pairing in stored_pairings(connection)])


def _leading(rule_sets: list[str]) -> list[str]:
    return [rules for rules in BASE_GAMES if rules in rule_sets] or [*dict.fromkeys(rule_sets)][:2]


def fair_ladder(rates: pl.DataFrame) -> pl.DataFrame:
    """Fair players' win rates, the surely best first, so that a lucky few games do not lead.

    A player that tests one tip is left out, unless it is surely better than the plain one.
    """
    name = pl.col("strategy").str.extract(r"^([^+]+)")
    plain_high = pl.col("high").filter(pl.col("strategy") == name).max().over(name, "rules")
    is_distinct = (pl.col("strategy") == name) | (pl.col("low") > plain_high).fill_null(True)
    is_tested = pl.col("strategy").str.contains("=(true|false)")
    return rates.filter(is_distinct | ~is_tested, peeks=False).sort("low", "games").reverse()


def run_headlines(rates: pl.DataFrame, verdicts: pl.DataFrame) -> Iterator[Headline]:
    """The headlines that need only frames from `win_rates` and `winnability`.

    They are about the first rule set in `rates`, or about every base game there if it is one.
    """
    rule_sets = rates["rules"].to_list()
    for rules in _leading(rule_sets) if set(rule_sets[:1]) <= set(BASE_GAMES) else rule_sets[:1]:
        yield from map(winnable_headline, verdicts.filter(rules=rules).to_dicts())
        yield from best_player(rates.filter(rules=rules))


def _about(connection: DuckDBPyConnection, rules: str) -> Iterator[Headline]:
    rates = win_rates(connection, rules)
    yield from run_headlines(rates, winnability(connection, rules))
    strategies = fair_ladder(rates)["strategy"].to_list()
    for best in strategies[:1]:
        losses = causes(connection, rules, best)
        if len(losses) and (cause := commonest_cause(losses)).figure != _TOO_FEW_YET:
            yield cause
    yield from _largest_effect(connection, rules, strategies)


def plain_meaning(cause: str) -> str:
    """For a reader who has not been told what the key card is."""
    return CAUSES[cause].meaning.replace("key card", "most needed card")


def commonest_cause(losses: pl.DataFrame) -> Headline:
    """From one pairing's rows of `causes`."""
    row = losses.sort("losses").row(-1, named=True)
    count, player = counted(int(losses["losses"].sum()), "game"), player_name(row["strategy"])
    meaning = plain_meaning(row["cause"])
    words = (
        whole_percent(row["share"]),
        f"of the {count} that {player} lost ended like this: {meaning[0].lower()}{meaning[1:]}",
    )
    if is_too_wide(row["low"], row["high"]):
        words = _TOO_FEW_YET, "to say which dead end is the commonest."
    rough = is_rough(row["low"], row["high"])
    return Headline(row["rules"], *words, "causes", row["strategy"], rough)


def winnable_headline(row: Row) -> Headline:
    won, solved = row["winnable"], row["winnable"] + row["unwinnable"]
    rough, share = is_rough(row["low"], row["high"]), winnable_share(row)
    proved = (
        f"Of {counted(row['deals'], 'deal')} so far, {won:,} got a win from the solver or another "
        f"player, and {row['unwinnable']:,} proved unwinnable"
        + f". That leaves {row['unknown']:,} unknown"
        * bool(row["unknown"])
    )
    if share in (TOO_FEW, NOT_KNOWN) or solved < _FEWEST_SOLVED:
        words = _TOO_FEW_YET, f"to say how many deals can be won. {proved}."
    elif (rough or won == row["deals"]) and row["unknown"] <= _MOST_UNKNOWN * row["deals"]:
        tenths = round(10 * won / solved)
        nearly_all = "Nearly every deal" if row["low"] > 0.9 else "Most deals"
        about = {0: "Few deals", 1: "About 1 deal in 10", 10: nearly_all}
        words = (
            about.get(tenths, f"About {tenths} deals in 10"),
            f"can be won with every card known ({won:,} of the {solved:,} solved so far).",
        )
    else:
        words = share.capitalize(), f"of deals can be won with every card known. {proved}."
    return Headline(row["rules"], *words, "winnability", is_rough=rough)


def best_player(rates: pl.DataFrame) -> Iterator[Headline]:
    ladder = fair_ladder(rates)
    for best in ladder.head(1).iter_rows(named=True):
        rules, strategy, interval = best["rules"], best["strategy"], range_column().text(best)
        likely = f" The true rate is probably {interval}." * (interval != TOO_FEW)
        ahead = ladder.filter(pl.col("win_rate") > best["win_rate"])
        challenger = "".join(
            f" {player_name(row['strategy'])} may be better: it won "
            f"{share_of(row['wins'], row['games'])}, but of only {counted(row['games'], 'deal')}."
            for row in ahead.head(1).iter_rows(named=True)
        )
        yield Headline(
            rules,
            share_of(best["wins"], best["games"]),
            f"of {counted(best['games'], 'deal')} were won by {player_name(strategy)}, the best "
            f"player here that sees no hidden card.{likely}{challenger}",
            "win_rates",
            strategy,
            is_rough(best["low"], best["high"]),
        )


def _largest_effect(
    connection: DuckDBPyConnection, rules: str, strategies: list[str]
) -> Iterator[Headline]:
    """For the best of the players with most variants. Only the likeliest variant is compared."""
    by_player = {
        variant_set.base.strategy: variant_set
        for variant_set in variant_sets(connection, rules, None)
    }
    ladder = (by_player[strategy] for strategy in strategies if strategy in by_player)
    for variant_set in sorted(ladder, key=lambda variant_set: -len(variant_set.variants)):
        strategy, rates = (
            variant_set.base.strategy,
            win_rates(connection, strategy=variant_set.base.strategy),
        )
        [base] = rates.filter(rules=rules).to_dicts()
        distance = pl.max_horizontal(
            pl.col("low") - base["win_rate"], base["win_rate"] - pl.col("high")
        )
        variant = (
            variant_set.described()
            .join(rates, on="rules")
            .sort(distance, "rules")
            .row(-1, named=True)
        )
        counts = paired_counts(connection, [Pairing(variant["rules"], strategy)], variant_set.base)
        for row in with_differences(counts).filter("settled").iter_rows(named=True):
            yield _effect(variant, row)
            return


def _effect(variant: Row, change: Row) -> Headline:
    rules, strategy, deals = variant["base"], variant["strategy"], change["deals"]
    before, after = (rate_of(change[rate], deals) for rate in ("second_rate", "first_rate"))
    option, description = variant_label(variant), describe_option(variant)
    return Headline(
        rules,
        f"{points(change['difference'], change['low'], change['high'])[0]} points",
        f"with {option}: the win rate of {player_name(strategy)} goes from "
        f"{before} to {after} on the same {deals:,} deals. {description}",
        "option_effects",
        strategy,
        is_rough(change["low"], change["high"]),
    )


def verdict_in_words(row: Mapping[str, Any], first: str, second: str) -> str:
    if row["settled"]:
        return f"Settled: {first if row['difference'] > 0 else second} wins more often."
    if row["more_deals"]:
        return f"Not settled: a gap of this size needs about {row['more_deals']:,} more deals."
    return "Not settled: neither side has won more often."
