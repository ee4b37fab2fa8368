"""Gathering what the report says. `report.html` lays it out, and escapes all of it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline._analyses.cells import player
from pipeline._analyses.claims import claims
from pipeline._analyses.headlines import headlines
from pipeline._analyses.movements import movements
from pipeline._analyses.operations import run_history
from pipeline._analyses.options import option_effects
from pipeline._analyses.sides import MAIN_GAMES, stored_sides
from pipeline._analyses.win_rates import win_rates
from pipeline._analyses.winnability import winnability
from pipeline._analyses.wording import in_words
from pipeline._colours import strategy_colour
from pipeline._percent import percent

_MARK = '<meta name="generator" content="thieves report">'
_RATE_TICKS = (0.001, 0.01, 0.1, 0.25, 0.5, 1)
_ROOT = 0.35  # the power of the scale, on which 0.1% and 50% can both be read
_MOVEMENTS_SHOWN = 8
_NIGHTS_CHARTED = 14


class Dot(NamedTuple):
    """Places are from 0 to 1 along the axis."""

    label: str
    low: float
    value: float
    high: float
    text: str
    colour: str


class Chart(NamedTuple):
    question: str
    axis: str
    ticks: list[tuple[float, str]]
    dots: list[Dot]


def is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _MARK.encode() in file.read(500)
    return False


def render(connection: DuckDBPyConnection, last_runs: int) -> str:
    history = run_history(connection)
    night, rates = history.head(last_runs), win_rates(connection)
    moved = movements(connection, min(night["run"]))
    errors = "select run, status, error from runs where run >= ? and status != 'finished'"
    environment = Environment(
        loader=PackageLoader("pipeline._report", ""), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        troubles=connection.execute(errors, [min(night["run"])]).fetchall(),
        new_games=sum(night["games_played"]),
        all_games=sum(rates["games"]),
        night=in_words("run_history", night),
        nights=_nights(history.head(_NIGHTS_CHARTED)),
        tested=moved["p_value"].count(),
        moved=moved["moved"].sum(),
        movements=_movement_table(moved.drop_nulls("p_value")),
        headlines=headlines(connection),
        charts=[*_ladders(connection, rates), *_option_charts(connection)],
        winnability=in_words("winnability", winnability(connection)),
        claims=in_words("claims", claims(connection).filter(pl.col("count") > 0)),
        rates=in_words("win_rates", rates),
    )


def _nights(runs: pl.DataFrame) -> Chart:
    most = max(*runs["games_played"], 1)
    dots = [
        Dot(
            f"run {run}",
            0,
            games / most,
            games / most,
            f"{games:,}",
            "#8A8F98" if ok else "#D55E00",
        )
        for run, games, ok in runs.select(
            "run", "games_played", pl.col("status") == "finished"
        ).rows()
    ]
    return Chart("How many games did each run play?", "Games", [(0, "0"), (1, f"{most:,}")], dots)


def _movement_table(tested: pl.DataFrame) -> dict[str, list[str]]:
    rows = tested.head(max(_MOVEMENTS_SHOWN, sum(tested["moved"]))).to_dicts()
    return {
        "rules": [row["rules"] for row in rows],
        "strategy": list(map(player, rows)),
        "earlier": [f"{percent(r['earlier_rate'])} of {r['earlier_games']:,}" for r in rows],
        "new games": [f"{percent(row['win_rate'])} of {row['games']:,}" for row in rows],
        "p-value": [f"{row['p_value']:.2g}" for row in rows],
        "beyond chance": ["YES" if row["moved"] else "no" for row in rows],
    }


def _ladders(connection: DuckDBPyConnection, rates: pl.DataFrame) -> Iterator[Chart]:
    stored = list(dict.fromkeys(side.rules for side in stored_sides(connection)))
    for rules in [name for name in MAIN_GAMES if name in stored] or stored[:2]:
        dots = [
            Dot(
                player(row),
                row["low"] ** _ROOT,
                row["win_rate"] ** _ROOT,
                row["high"] ** _ROOT,
                percent(row["win_rate"]),
                strategy_colour(row["strategy"]),
            )
            for row in rates.filter(rules=rules).reverse().iter_rows(named=True)
        ]
        ticks = [(tick**_ROOT, f"{100 * tick:g}%") for tick in _RATE_TICKS]
        yield Chart(
            f"How often does each strategy win {rules}?", "Deals won (root scale)", ticks, dots
        )


def _option_charts(connection: DuckDBPyConnection) -> Iterator[Chart]:
    """For the strategy that has played most deals of each game's variants."""
    for effects in option_effects(connection).partition_by("base"):
        rows: list[dict[str, Any]] = max(
            effects.partition_by("strategy"), key=lambda part: (len(part), sum(part["deals"]))
        ).to_dicts()
        least = min(0, *(row["change_low"] for row in rows))
        span = max(0, *(row["change_high"] for row in rows)) - least
        dots = [
            Dot(
                f"{row['option']} = {row['value']}",
                (row["change_low"] - least) / span,
                (row["change"] - least) / span,
                (row["change_high"] - least) / span,
                percent(row["win_rate"]),
                strategy_colour(row["strategy"]),
            )
            for row in rows
        ]
        step = next(step for step in (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.5) if span / step < 8)
        marks = (n * step for n in range(-8, 9) if least <= n * step <= least + span)
        ticks = [((mark - least) / span, f"{100 * mark:+g}") for mark in marks]
        question = f"What is each option of {rows[0]['base']} worth to {player(rows[0])}?"
        yield Chart(question, "Change in win rate, in points", ticks, dots)
