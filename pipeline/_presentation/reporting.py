"""The report: one HTML file that needs nothing else. `report.html` lays it out."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pipeline._analyses import claims, imported_win_rates, run_history, win_rates, winnability
from pipeline._argument_names import argument
from pipeline._errors import StoreError
from pipeline._presentation.cells import player_text
from pipeline._presentation.charts.parts import Plot
from pipeline._presentation.findings import headlines
from pipeline._presentation.names import game_name
from pipeline._presentation.numbers import percent
from pipeline._presentation.pictures import Chart
from pipeline._presentation.recent_runs import RecentRuns, read_night
from pipeline._presentation.registry import ANALYSES
from pipeline._presentation.report_plots import report_plots
from pipeline._store import Folder, Snapshot, Where, replace_file, viewing
from pipeline._tasks import check_writable
from sim import InputError
from sim._parsing import read_count, read_flag, read_path

_MARK = '="thieves report"'  # near the start of the page and of each chart, to know them by
_MOVEMENTS_SHOWN = 8
_TEMPLATES = Environment(
    loader=PackageLoader("pipeline._presentation", ""), autoescape=True, undefined=StrictUndefined
)


@dataclass(frozen=True)
class ReportResult:
    """The files that `report` wrote, and its `summary`, which is what `--format json` prints."""

    out: Path | None
    charts: list[Path]
    summary: dict[str, Any]


def report(
    out: str | os.PathLike[str] | None = "report.html",
    *,
    runs: int = 1,
    charts: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    data: Where = None,
) -> ReportResult:
    """Write an HTML report on the last so many `runs`, with the store's current estimates.

    With `out=None`, no page is written. `charts` names a folder in which to write each chart as SVG
    too. An earlier report or chart is replaced; any other file only with `overwrite`.
    """
    page = None if out is None else read_path(out, argument("out"))
    pictures = None if charts is None else read_path(charts, argument("charts"))
    last_runs = read_count(runs, argument("runs"))
    overwrite, folder = read_flag(overwrite, "overwrite"), Folder(data)
    if page:
        check_writable(page, overwrite or _is_ours(page))
    if pictures and pictures.is_file():
        raise InputError(f"{pictures} is a file. Give {argument('charts')} the name of a folder.")
    snapshot = Snapshot.take_any(folder)
    if not (snapshot.runs or snapshot.entries or snapshot.manifest_fault):
        raise InputError(f"Nothing has run in {folder}. Start with: {folder.command('run')}")
    is_drawn = bool(page or pictures)
    try:
        night, drawn, html = _compose(snapshot, snapshot, last_runs, is_drawn)
    except StoreError as error:  # so the report has the runs and the alerts, but no estimates
        night, drawn, html = _compose(snapshot, replace(snapshot, entries=[]), last_runs, is_drawn)
        if not night.status.warning:
            raise error from None
    pages = {page: html} if page else {}
    files = {pictures / f"{name}.svg": svg for name, svg in drawn.items() if pictures}
    for path in filter(Path.exists, files):
        check_writable(path, overwrite or _is_ours(path), "charts")
    for path, content in (pages | files).items():
        replace_file(path, content.encode())
    return ReportResult(page, list(files), night.summary())


def _compose(
    snapshot: Snapshot, readable: Snapshot, last_runs: int, is_drawn: bool
) -> tuple[RecentRuns, dict[str, Markup], str]:
    """What the last runs did, the charts by name, and the page."""
    with viewing(readable) as connection:
        # This tests the proofs. The page also needs the verdicts many times, and the view is slow.
        connection.execute("create temp table verdicts as from verdicts")
        night = read_night(connection, snapshot, last_runs)
        if not is_drawn:
            return night, {}, ""
        drawn = {name: _svg(plot) for name, plot in report_plots(connection).items()}
        return night, drawn, _render(connection, night, drawn.values())


def check_report_of_run(page: Path) -> None:
    """Refuse the `--report` of a run before any game is played, if it could not be written."""
    check_writable(page, overwrite=True, name="report")
    if page.exists() and not _is_ours(page):
        raise InputError(f"{page} exists, and is not a report. Change {argument('report')}.")


def _is_ours(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _MARK.encode() in file.read(500)
    return False


def _svg(plot: Plot) -> Markup:
    """The renderer has escaped the text in it."""
    return Markup(Chart([plot]).to_svg().replace("<svg ", f"<svg data-generator{_MARK} ", 1))


def _render(connection: DuckDBPyConnection, night: RecentRuns, charts: Iterable[str]) -> str:
    history, rates, moved = run_history(connection), win_rates(connection), night.movements
    return _TEMPLATES.get_template(
        "report.html"
    ).render(
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        alerts=[alert for alert in night.alerts if alert.kind != "moved"],  # that has a section
        new_games=sum(night.runs["games_played"]),
        all_games=night.status.stored_games,
        has_estimates=not (night.status.warning and rates.is_empty()),
        night=ANALYSES["run_history"].table(night.runs),
        games_by_run=Markup().join(map(_svg, ANALYSES["run_history"].plots(history)[:1])),
        imports=ANALYSES["imported_win_rates"].table(imported_win_rates(connection)),
        tested=moved["p_value"].count(),
        moved=moved["moved"].sum(),
        movements=_movement_table(moved.drop_nulls("p_value")),
        headlines=headlines(connection),
        game_name=game_name,
        charts=charts,
        winnability=ANALYSES["winnability"].table(winnability(connection)),
        claims=ANALYSES["claims"].table(claims(connection).filter(pl.col("count") > 0)),
        rates=ANALYSES["win_rates"].table(rates),
    )


def _movement_table(tested: pl.DataFrame) -> dict[str, list[str]]:
    rows = tested.head(max(_MOVEMENTS_SHOWN, sum(tested["moved"]))).to_dicts()
    return {
        "rules": [row["rules"] for row in rows],
        "strategy": list(map(player_text, rows)),
        "earlier": [f"{percent(r['earlier_rate'])} of {r['earlier_games']:,}" for r in rows],
        "new games": [f"{percent(row['win_rate'])} of {row['games']:,}" for row in rows],
        "p-value": [f"{row['p_value']:.2g}" for row in rows],
        "beyond chance": ["YES" if row["moved"] else "no" for row in rows],
    }
