"""The report's charts. Each is rows of dots with intervals, which `chart.svg` draws."""

from collections.abc import Iterator
from math import ceil, floor, log10
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.cells import Row, player, rate_and_winnable
from pipeline._analyses.dead_ends import causes
from pipeline._analyses.headlines import fair_ladder, leading_games
from pipeline._analyses.options import option_effects
from pipeline._analyses.postmortems import loss_timing
from pipeline._analyses.win_rates import rungs, win_rates
from pipeline._analyses.winnability import winnability
from pipeline._analyses.wording import CAUSE_NAMES
from pipeline._colours import strategy_colour
from pipeline._percent import RATE_POWER, RATE_TICKS, percent

_MOST_TICKS = 7
_NIGHTS = 14
_TIMING_STEP = 10


class Dot(NamedTuple):
    label: str
    low: float
    value: float
    high: float
    text: str
    colour: str
    most: float | None = None  # the other end of a figure that is known only as a range


class Chart(NamedTuple):
    name: str
    question: str
    axis: str
    ticks: dict[float, str]
    dots: list[Dot]
    power: float = 1

    def place(self, value: float) -> float:
        """From 0 to 1 along the axis."""
        ends = [*self.ticks, *(end for dot in self.dots for end in (dot.low, dot.high)), 0]
        return ((value - min(ends)) / (max(ends) - min(ends))) ** self.power


def nights(history: pl.DataFrame) -> Chart:
    runs = history.head(_NIGHTS).select("run", "games_played", pl.col("status") == "finished")
    dots = [
        Dot(f"run {run}", 0, games, games, f"{games:,}", "#8A8F98" if finished else "#D55E00")
        for run, games, finished in runs.rows()
    ]
    most = max(*runs["games_played"], 1)
    ticks: dict[float, str] = {0: "0", most: f"{most:,}"}
    return Chart("runs", "How many games did each run play?", "Games", ticks, dots)


def estimates(connection: DuckDBPyConnection) -> Iterator[Chart]:
    games = leading_games(connection)
    for chart in (_ladder, _options, _causes, _timing):
        for rules in games:
            yield from chart(connection, rules)


def _ladder(connection: DuckDBPyConnection, rules: str) -> Iterator[Chart]:
    ranges = winnability(connection, rules)
    dots = [_range("winnable, all cards known", row, "solver") for row in ranges.to_dicts()]
    dots += [
        _share(player(row), row, row["win_rate"])
        for row in rungs(win_rates(connection, rules), ranges).to_dicts()
    ]
    ticks = {tick: f"{100 * tick:g}%" for tick in RATE_TICKS}
    question = f"How often does each strategy win {rules}?"
    yield Chart(f"ladder-{rules}", question, "Deals won (root scale)", ticks, dots, RATE_POWER)


def _options(connection: DuckDBPyConnection, rules: str) -> Iterator[Chart]:
    """For the best fair player of those that have played most variants."""
    effects = option_effects(connection, rules)
    if effects.is_empty():
        return
    rows = max(
        effects.partition_by("strategy"),
        key=lambda part: (len(part), not part["peeks"][0], part["base_rate"][0]),
    ).to_dicts()
    dots = [
        Dot(
            f"{row['option']} = {row['value']}",
            row["change_low"],
            row["change"],
            row["change_high"],
            rate_and_winnable(row),
            strategy_colour(row["strategy"]),
        )
        for row in rows
    ]
    question = f"What is each option of {rules} worth to {player(rows[0])}?"
    axis = "Change in win rate, in points; the new rate is on the right"
    yield Chart(f"options-{rules}", question, axis, _ticks(dots, "{:+g}"), dots)


def _causes(connection: DuckDBPyConnection, rules: str) -> Iterator[Chart]:
    for strategy in fair_ladder(connection, rules)["strategy"][:1]:
        rows = causes(connection, rules, strategy).sort("losses").reverse().to_dicts()
        if dots := [_share(CAUSE_NAMES[row["cause"]], row, row["share"]) for row in rows]:
            question = f"Where is the key card when {strategy} loses {rules}?"
            yield Chart(f"causes-{rules}", question, "Lost games", _ticks(dots, "{:g}%"), dots)


def _timing(connection: DuckDBPyConnection, rules: str) -> Iterator[Chart]:
    """For the strategy with most post-mortems."""
    timing = loss_timing(connection, rules).filter(pl.col("cards") % _TIMING_STEP == 0)
    if timing.is_empty():
        return
    rows = max(timing.partition_by("strategy"), key=lambda part: part["games"][0]).to_dicts()
    dots = [_range(f"{row['cards']} cards before", row, row["strategy"]) for row in rows]
    question = f"How long before the end had {player(rows[0])} lost {rules}?"
    axis = "Games already lost: from those proved lost to those not proved winnable"
    yield Chart(f"timing-{rules}", question, axis, _ticks(dots, "{:g}%"), dots)


def _share(label: str, row: Row, share: float) -> Dot:
    colour = strategy_colour(row["strategy"])
    return Dot(label, row["low"], share, row["high"], percent(share), colour)


def _range(label: str, row: Row, strategy: str) -> Dot:
    least, most = row["at_least"], row["at_most"]
    text = f"{100 * least:.1f} to {most:.1%}"
    return Dot(label, row["low"], least, row["high"], text, strategy_colour(strategy), most)


def _ticks(dots: list[Dot], form: str) -> dict[float, str]:
    """Round numbers of percent, across the dots and zero."""
    least, most = min(0, *(dot.low for dot in dots)), max(0, *(dot.high for dot in dots))
    unit = 10 ** floor(log10((most - least) / _MOST_TICKS))
    step = next(unit * n for n in (1, 2, 5, 10) if (most - least) / (unit * n) <= _MOST_TICKS)
    marks = (n * step for n in range(ceil(least / step), floor(most / step) + 1))
    return {mark: form.format(round(100 * mark, 9)) if mark else "0" for mark in marks}
