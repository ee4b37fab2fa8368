"""The report: one HTML file that needs nothing else. `report.html` lays it out."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pipeline.analyses.advice import claims
from pipeline.analyses.history import run_history
from pipeline.analyses.imported import imported_causes, imported_win_rates
from pipeline.analyses.losses import causes, loss_timing
from pipeline.analyses.options import VariantSet, option_effects, variant_sets
from pipeline.analyses.rates import movements, win_rates, winnability
from pipeline.errors import StoreError
from pipeline.presentation.cells import percent, player_text
from pipeline.presentation.charts.parts import Plot
from pipeline.presentation.charts.rates import ladder_plot
from pipeline.presentation.findings import fair_ladder, headlines, leading_games
from pipeline.presentation.names import game_name
from pipeline.presentation.pictures import Chart
from pipeline.presentation.registry import ANALYSES
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder, Where, replace_file
from pipeline.store.run_records import Run
from pipeline.store.views import viewing
from pipeline.tasks.arguments import check_writable
from pipeline.tasks.upkeep.status import Status, status_of
from pipeline.wording import argument, counted
from sim import InputError
from sim.parsing.values import read_count, read_flag, read_path

_MOST_IMPORTS = 4
_MARK = '="thieves report"'  # near the start of the page and of each chart, to know them by
_MOVEMENTS_SHOWN = 8
_TEMPLATES = Environment(
    loader=PackageLoader("pipeline.presentation", ""), autoescape=True, undefined=StrictUndefined
)


class Alert(NamedTuple):
    kind: str  # "run", "refused", "store", "budget" or "moved"
    message: str


class RecentRuns(NamedTuple):
    runs: pl.DataFrame  # of `run_history`
    movements: pl.DataFrame
    alerts: list[Alert]
    status: Status

    def summary(self) -> dict[str, Any]:
        """Plain values for a program that sends alerts."""
        started = pl.col("started").dt.replace_time_zone("UTC").dt.to_string("iso:strict")
        return {
            "ok": not self.alerts,
            "alerts": [alert._asdict() for alert in self.alerts],
            "new_games": sum(self.runs["games_played"]),
            "stored_games": self.status.stored_games,
            "stored_bytes": self.status.stored_bytes,
            "ended_by": self.status.ended_by,
            "runs": self.runs.with_columns(started).to_dicts(),
            "moved": self.movements.filter("moved").to_dicts(),
        }


def read_recent_runs(
    connection: DuckDBPyConnection, snapshot: Snapshot, last_runs: int
) -> RecentRuns:
    runs, status = snapshot.last_runs(last_runs), status_of(snapshot)
    numbers = [run.run for run in runs]
    moved = movements(connection, min(numbers, default=1))
    alerts = [*_about_runs(runs)]
    alerts += [Alert("refused", status.refused)] if status.refused else []
    alerts += [Alert("store", status.warning)] if status.warning else []
    if count := moved["moved"].sum():
        alerts.append(
            Alert("moved", f"{counted(int(count), 'win rate')} moved by more than chance.")
        )
    history = run_history(connection).filter(pl.col("run").is_in(numbers))
    return RecentRuns(history, moved, alerts, status)


def _about_runs(runs: Sequence[Run]) -> Iterator[Alert]:
    for run in runs:
        if run.status not in ("finished", "running"):
            yield Alert("run", f"Run {run.run}: {run.status}. {run.error or ''}".strip())
        elif run.ended_by == "size":
            yield Alert(
                "budget", f"Run {run.run} ended because the store had reached its size limit."
            )
        elif run.failure:
            yield Alert("run", f"Run {run.run} ran out of time before it finished any game.")
        if run.files_damaged:
            damage = counted(run.files_damaged, "faulty file")
            yield Alert("store", f"Run {run.run} found {damage}. The disk may be failing.")


def report_plots(connection: DuckDBPyConnection) -> dict[str, Plot]:
    """By a name that can be a file's."""
    games = leading_games(connection)
    kinds = {"ladder": _ladder, "options": _options, "causes": _causes, "timing": _timing}
    imported = ANALYSES["imported_causes"].plots(imported_causes(connection))[:_MOST_IMPORTS]
    return {
        re.sub(r"\W+", "-", f"{kind}-{rules}"): plot
        for kind, draw in kinds.items()
        for rules in games
        for plot in draw(connection, rules)
    } | {f"causes-imported-{number}": plot for number, plot in enumerate(imported, 1)}


def _ladder(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    rates, winnable = win_rates(connection, rules), winnability(connection, rules)
    return [ladder_plot(rates.to_dicts(), winnable.to_dicts())]


def _options(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the best fair player of those that have played most variants."""
    rates = {row["strategy"]: row for row in win_rates(connection, rules).to_dicts()}

    def merit(variant_set: VariantSet) -> tuple[int, bool, float]:
        base = rates[variant_set.base.strategy]
        return len(variant_set.variants), not base["peeks"], base["win_rate"]

    best = sorted(variant_sets(connection, rules, None), key=merit)[-1:]
    effects = (option_effects(connection, *variant_set.base) for variant_set in best)
    return [plot for rows in effects for plot in ANALYSES["option_effects"].plots(rows)]


def _causes(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the best fair player."""
    best = fair_ladder(win_rates(connection, rules))["strategy"][:1]
    return [p for name in best for p in ANALYSES["causes"].plots(causes(connection, rules, name))]


def _timing(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the strategy with most post-mortems."""
    timing = loss_timing(connection, rules)
    chosen = max(timing.partition_by("strategy"), key=lambda part: part["games"][0], default=timing)
    return ANALYSES["loss_timing"].plots(chosen)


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
        recent, drawn, html = _compose(snapshot, snapshot, last_runs, is_drawn)
    except StoreError as error:  # so the report has the runs and the alerts, but no estimates
        recent, drawn, html = _compose(snapshot, replace(snapshot, entries=[]), last_runs, is_drawn)
        if not recent.status.warning:
            raise error from None
    pages = {page: html} if page else {}
    files = {pictures / f"{name}.svg": svg for name, svg in drawn.items() if pictures}
    for path in filter(Path.exists, files):
        check_writable(path, overwrite or _is_ours(path), "charts")
    for path, content in (pages | files).items():
        replace_file(path, content.encode())
    return ReportResult(page, list(files), recent.summary())


def _compose(
    snapshot: Snapshot, readable: Snapshot, last_runs: int, is_drawn: bool
) -> tuple[RecentRuns, dict[str, Markup], str]:
    """What the last runs did, the charts by name, and the page."""
    with viewing(readable) as connection:
        # This tests the proofs. The page also needs the verdicts many times, and the view is slow.
        connection.execute("create temp table verdicts as from verdicts")
        recent = read_recent_runs(connection, snapshot, last_runs)
        if not is_drawn:
            return recent, {}, ""
        drawn = {name: _svg(plot) for name, plot in report_plots(connection).items()}
        return recent, drawn, _render(connection, recent, drawn.values())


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


def _render(connection: DuckDBPyConnection, recent: RecentRuns, charts: Iterable[str]) -> str:
    history, rates, moved = run_history(connection), win_rates(connection), recent.movements
    return _TEMPLATES.get_template(
        "report.html"
    ).render(
        written=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        alerts=[alert for alert in recent.alerts if alert.kind != "moved"],  # that has a section
        new_games=sum(recent.runs["games_played"]),
        all_games=recent.status.stored_games,
        has_estimates=not (recent.status.warning and rates.is_empty()),
        recent=ANALYSES["run_history"].table(recent.runs),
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
