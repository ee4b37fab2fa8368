"""Gathering what the report says. `report.html` lays it out, and escapes all of it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline._analyses.cells import player
from pipeline._analyses.claims import claims
from pipeline._analyses.headlines import headlines
from pipeline._analyses.movements import movements
from pipeline._analyses.operations import run_history
from pipeline._analyses.win_rates import win_rates
from pipeline._analyses.winnability import winnability
from pipeline._analyses.wording import in_words
from pipeline._percent import percent
from pipeline._report.charts import Chart, nights

_MARK = b'="thieves report"'  # near the start of the page, and of each chart
_MOVEMENTS_SHOWN = 8
_TEMPLATES = Environment(
    loader=PackageLoader("pipeline._report", ""), autoescape=True, undefined=StrictUndefined
)


def is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _MARK in file.read(500)
    return False


def render(
    connection: DuckDBPyConnection, last_runs: int, charts: list[Chart], loss: str | None
) -> str:
    history = run_history(connection)
    night, rates = history.head(last_runs), win_rates(connection)
    moved = movements(connection, min(night["run"]))
    errors = "select run, status, error from runs where run >= ? and status != 'finished'"
    return _TEMPLATES.get_template("report.html").render(
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        troubles=connection.execute(errors, [min(night["run"])]).fetchall(),
        loss=loss,
        new_games=sum(night["games_played"]),
        all_games=sum(rates["games"]),
        night=in_words("run_history", night),
        nights=nights(history),
        tested=moved["p_value"].count(),
        moved=moved["moved"].sum(),
        movements=_movement_table(moved.drop_nulls("p_value")),
        headlines=headlines(connection),
        charts=charts,
        winnability=in_words("winnability", winnability(connection)),
        claims=in_words("claims", claims(connection).filter(pl.col("count") > 0)),
        rates=in_words("win_rates", rates),
    )


def chart_files(charts: list[Chart]) -> dict[str, str]:
    """Each as a picture of its own, by file name."""
    template = _TEMPLATES.get_template("chart.svg")
    return {
        re.sub(r"\W+", "-", chart.name) + ".svg": template.render(chart=chart, alone=True)
        for chart in charts
    }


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
