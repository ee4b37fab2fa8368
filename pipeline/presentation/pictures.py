"""Charts as pictures, for Python and for reports."""

import os
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import vl_convert
from duckdb import DuckDBPyConnection

from pipeline.analyses.paired import compare, exclusive_wins
from pipeline.presentation.charts.parts import Plot
from pipeline.presentation.charts.rates import duel_plot
from pipeline.presentation.registry import ANALYSES
from pipeline.store.places import replace_file
from pipeline.tasks.arguments import check_writable
from sim import InputError
from sim.parsing.values import match_name, read_path

_MOST_PLOTS = 24
_WIDTH = 340  # pixels, without the labels
_NOTE_LETTERS = 95
_CONFIG = {
    "font": "sans-serif",
    "view": {"stroke": None},
    "axis": {"labelFontSize": 11, "titleFontWeight": "normal", "gridColor": "#e6e6e6"},
    "title": {"anchor": "start", "fontSize": 14, "subtitleColor": "#555"},
}


class Chart:
    """One or more plots, one under another. A notebook draws it."""

    def __init__(self, _plots: Sequence[Plot]) -> None:
        self._plots = _plots

    def to_dict(self) -> dict[str, Any]:
        """The Vega-Lite specification, with its data."""
        shared = {"$schema": "https://vega.github.io/schema/vega-lite/v5.json", "config": _CONFIG}
        own_colours = {"resolve": {"scale": {"color": "independent"}}}
        return shared | own_colours | {"vconcat": list(map(_titled, self._plots))}

    def to_svg(self) -> str:
        return vl_convert.vegalite_to_svg(self.to_dict())

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the chart as SVG or PNG, by the ending of the file's name."""
        file = read_path(path, "path")
        if file.suffix.lower() not in (".svg", ".png"):
            raise InputError(f"{file} needs a format. End its name in .svg or .png.")
        check_writable(file, overwrite=True, name="path")
        if file.suffix.lower() == ".svg":
            replace_file(file, self.to_svg().encode())
        else:
            replace_file(file, vl_convert.vegalite_to_png(self.to_dict(), scale=2))
        return file

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"<Chart: {self._plots[0].title}>"


def chart(
    analysis: Callable[..., pl.DataFrame] | str,
    source: DuckDBPyConnection | pl.DataFrame,
    *arguments: Any,
    **named: Any,
) -> Chart:
    """The chart of an analysis, as the dashboard draws it.

    Give the analysis and then its own arguments, as in `chart(causes, connection, "robie")`. Or
    give it a frame that it returned, perhaps filtered, as in `chart(causes, frame)`.
    """
    advice = "an analysis or its name, as in chart(pipeline.causes, connection)"
    if not (callable(analysis) or isinstance(analysis, str)):
        raise InputError(f"The first argument must be {advice}.")
    name = match_name(getattr(analysis, "__name__", analysis), [*ANALYSES, "compare"], "analysis")
    if not isinstance(source, pl.DataFrame):
        function = compare if name == "compare" else ANALYSES[name].function
        source = function(source, *arguments, **named)
    elif arguments or named:
        raise InputError(
            "A frame is drawn as it is. Filter it first, or give a connection instead."
        )
    try:
        return _chart_of(_duel_plots(source) if name == "compare" else ANALYSES[name].plots(source))
    except KeyError as error:
        raise InputError(
            f"The frame has no column {error}. Give one that {name} returned, with all its columns."
        ) from None


def _duel_plots(comparisons: pl.DataFrame) -> list[Plot]:
    rows = (
        row for row in comparisons.iter_slices(1) if row.to_dicts()[0]["first_rate"] is not None
    )
    return [duel_plot(exclusive_wins(row).to_dicts()) for row in rows]


def _chart_of(plots: Sequence[Plot]) -> Chart:
    if not plots:
        raise InputError(
            "The store has no games for that analysis, so there is nothing to draw. Play some "
            "first."
        )
    if len(plots) > _MOST_PLOTS:
        raise InputError(
            f"That is {len(plots):,} plots, and a chart may have {_MOST_PLOTS}. Name a rule set or "
            "a strategy, or filter the frame."
        )
    return Chart(plots)


def _titled(plot: Plot) -> dict[str, Any]:
    notes = plot.subject, plot.note, *(f"{term}: {words}" for term, words in plot.terms.items())
    lines = [line for note in notes for line in textwrap.wrap(note, _NOTE_LETTERS)]
    return plot.with_data() | {"title": {"text": plot.title, "subtitle": lines}, "width": _WIDTH}
