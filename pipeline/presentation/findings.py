"""The main findings of a store as sentences, with what it would take to make them precise."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.losses import causes
from pipeline.analyses.options import variant_sets
from pipeline.analyses.paired import paired_counts, with_differences
from pipeline.analyses.queries import MAIN_GAMES, Pairing, stored_pairings
from pipeline.analyses.rates import win_rates, winnability
from pipeline.presentation.cells import (
    Row,
    range_column,
    rate_of,
    share_of,
    whole_percent,
    whole_percents,
)
from pipeline.presentation.charts.options import variant_label
from pipeline.presentation.names import describe_option
from pipeline.store.labels import without_version
from pipeline.wording import counted
from sim.families import CAUSES

_BEST_PLAYER, _DEEP_SOLVER = "expert", "solver+deep=true"
# A figure with a wider interval than these is called rough. The deals are enough to narrow it.
_ROUGH_RATE, _ROUGH_CHANGE, _DEALS = 0.05, 0.1, 2000
_ROUGH_WINNABLE_SHARE, _SOLVER_DEALS = 0.08, 1000


class Caveat(NamedTuple):
    """Why a figure is not the last word, and the run that would settle it."""

    reason: str
    command: tuple[str, ...]  # the words after `thieves`


class Headline(NamedTuple):
    rules: str
    figure: str
    sentence: str  # which continues from the figure
    analysis: str  # that has the evidence
    strategy: str | None = None
    caveat: Caveat | None = None


def headlines(connection: DuckDBPyConnection) -> list[Headline]:
    return [line for rules in leading_games(connection) for line in _about(connection, rules)]


def leading_games(connection: DuckDBPyConnection) -> list[str]:
    """The two main games, or else the most played."""
    return _leading([pairing.rules for pairing in stored_pairings(connection)])


def _leading(rule_sets: list[str]) -> list[str]:
    return [rules for rules in MAIN_GAMES if rules in rule_sets] or [*dict.fromkeys(rule_sets)][:2]


def fair_ladder(rates: pl.DataFrame) -> pl.DataFrame:
    """Fair players' win rates, the surely best first, so that a lucky few games do not lead."""
    return rates.filter(peeks=False).sort("low", "games").reverse()


def winnable_headlines(connection: DuckDBPyConnection, rules: str) -> list[Headline]:
    """One, or none if the solver has not played this rule set."""
    return list(_winnable(win_rates(connection, rules), winnability(connection, rules)))


def run_headlines(rates: pl.DataFrame, verdicts: pl.DataFrame) -> Iterator[Headline]:
    """The headlines that need only frames from `win_rates` and `winnability`.

    They are about the first rule set in `rates`, or about both main games if it is one of them.
    """
    rule_sets = rates["rules"].to_list()
    for rules in _leading(rule_sets) if set(rule_sets[:1]) <= set(MAIN_GAMES) else rule_sets[:1]:
        yield from _winnable(rates.filter(rules=rules), verdicts.filter(rules=rules))
        yield from _best_player(rates.filter(rules=rules))


def _about(connection: DuckDBPyConnection, rules: str) -> Iterator[Headline]:
    rates = win_rates(connection, rules)
    yield from run_headlines(rates, winnability(connection, rules))
    strategies = fair_ladder(rates)["strategy"].to_list()
    for best in strategies[:1]:
        losses = causes(connection, rules, best)
        for row in losses.sort("losses").tail(1).iter_rows(named=True):
            count, where = counted(int(losses["losses"].sum()), "game"), CAUSES[row["cause"]].title
            sentence = f"of the {count} that {best} lost had a needed card {where.lower()}."
            yield Headline(rules, whole_percent(row["share"]), sentence, "causes", best)
    yield from _largest_effect(connection, rules, strategies)


def _winnable(rates: pl.DataFrame, verdicts: pl.DataFrame) -> Iterator[Headline]:
    for row in verdicts.iter_rows(named=True):
        unknown = f", and left {row['unknown']:,} unknown" * bool(row["unknown"])
        deals, caveat = max(row["deals"], _SOLVER_DEALS), None
        searched_deeply = rates.filter(strategy=_DEEP_SOLVER)["games"].sum()
        if row["high"] - row["low"] > _ROUGH_WINNABLE_SHARE and searched_deeply < deals:
            caveat = Caveat(
                "This is rough, because too few deals are decided. The deep solver decides "
                "more, and takes seconds for each.",
                _run(row["rules"], [_DEEP_SOLVER], deals),
            )
        yield Headline(
            row["rules"],
            whole_percents(row["at_least"], row["at_most"]),
            f"of {counted(row['deals'], 'deal')} can be won with every card known. The solver "
            f"proved {row['winnable']:,} winnable and {row['unwinnable']:,} unwinnable{unknown}.",
            "winnability",
            caveat=caveat,
        )


def _best_player(rates: pl.DataFrame) -> Iterator[Headline]:
    ladder = fair_ladder(rates)
    for best in ladder.head(1).iter_rows(named=True):
        rules, strategy, reasons = best["rules"], best["strategy"], {}
        if best["high"] - best["low"] > _ROUGH_RATE:
            reasons[without_version(strategy)] = "This is rough, because it is from so few deals."
        if _BEST_PLAYER not in rates["strategy"]:
            reasons[_BEST_PLAYER] = f"The strongest player, {_BEST_PLAYER}, is not included."
        caveat = Caveat(" ".join(reasons.values()), _run(rules, list(reasons), _DEALS))
        ahead = ladder.filter(pl.col("win_rate") > best["win_rate"])
        challenger = "".join(
            f" {row['strategy']} may be better: it won {share_of(row['wins'], row['games'])}, but "
            f"of only {counted(row['games'], 'deal')}."
            for row in ahead.head(1).iter_rows(named=True)
        )
        yield Headline(
            rules,
            share_of(best["wins"], best["games"]),
            f"of {counted(best['games'], 'deal')} were won by {strategy}, the best player here "
            f"that sees no hidden card. The true rate is probably {range_column().text(best)}."
            f"{challenger}",
            "win_rates",
            strategy,
            caveat if reasons else None,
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
    run = _run(rules, [without_version(strategy)], _DEALS)
    caveat = Caveat(
        "This is rough, because it is from so few deals.", (*run, "--rules", variant["rules"])
    )
    option, description = variant_label(variant), describe_option(variant)
    meaning = description[0].lower() + description[1:]
    return Headline(
        rules,
        f"{100 * change['difference']:+.0f} points",
        f"is the clearest effect of one rule option on the win rate. With {option}, {meaning} "
        f"On the {deals:,} deals that it played both ways, {strategy} goes from {before} to "
        f"{after}.",
        "option_effects",
        strategy,
        caveat if change["high"] - change["low"] > _ROUGH_CHANGE else None,
    )


def _run(rules: str, strategies: list[str], deals: int) -> tuple[str, ...]:
    players = (word for strategy in strategies for word in ("--strategy", strategy))
    return "run", *players, "--deals", str(deals), "--rules", rules


def verdict_in_words(row: Mapping[str, Any], first: str, second: str) -> str:
    if row["settled"]:
        return f"Settled: {first if row['difference'] > 0 else second} wins more often."
    if row["more_deals"]:
        return f"Not settled: a gap of this size needs about {row['more_deals']:,} more deals."
    return "Not settled: neither side has won more often."
