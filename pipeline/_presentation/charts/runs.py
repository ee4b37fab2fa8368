"""Plots of the runs."""

from collections.abc import Sequence

from pipeline._presentation.cells import Row
from pipeline._presentation.charts.colours import NEUTRAL
from pipeline._presentation.charts.parts import Plot, category_axis, number_axis
from pipeline._presentation.charts.two_axes import stacked_bars

_LATEST_RUNS = 30
_STATUS_COLOURS = {"finished": NEUTRAL, "running": "#56B4E9", "did not finish": "#D55E00"}


def run_plots(rows: Sequence[Row]) -> list[Plot]:
    """The games played, the speed and the disk written, from `run_history`."""
    latest = sorted(rows, key=lambda row: row["run"])[-_LATEST_RUNS:]
    return [
        _by_run(latest, "How many games did each run play?", "games_played", "Games"),
        _by_run(latest, "How fast was each run?", "games_per_second", "Games a second"),
        _by_run(latest, "How much has been written?", "bytes_so_far", "Megabytes so far", 1e6),
    ]


def _by_run(rows: Sequence[Row], title: str, column: str, axis: str, unit: float = 1) -> Plot:
    marks = [
        {
            "source": row,
            "x": row["run"],
            "value": (row[column] or 0) / unit,
            "order": 0,
            "series": row["status"] if row["status"] in _STATUS_COLOURS else "did not finish",
        }
        for row in rows
    ]
    shown = {mark["series"] for mark in marks} | {"finished"}
    colours = {status: colour for status, colour in _STATUS_COLOURS.items() if status in shown}
    first, last = rows[0]["run"], rows[-1]["run"]
    x = category_axis("x", "Run", range(first, max(last, first + 9) + 1), labelOverlap=True)
    return Plot(title, "", stacked_bars(x, number_axis("value", axis), colours), marks)
