"""What all plots share: their colours, their form, their axes, and how a selection shows."""

import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pipeline.presentation.cells import Row
from pipeline.presentation.names import game_name, row_strategy_name
from pipeline.store.labels import is_import
from sim.families import FAMILIES
from sim.strategies.registry import LEVELS

# Okabe and Ito's palette, which stays distinct under colour blindness.
_STRATEGY_COLOURS = {
    "random": "#999999",
    "tap": "#E69F00",
    "greedy": "#56B4E9",
    "tips": "#009E73",
    "planner": "#0072B2",
    "expert": "#D55E00",
    "solver": "#CC79A7",
}
_SPARE_COLOURS = ("#8C6D31", "#7B68AE")  # for users' own
Spec = dict[str, Any]
#: What one bar, dot or cell shows. Its `source` is the analysis's row, and the rest is drawn.
#: It may also be `faint`, and in the dashboard `selected` or, while another is, `unselected`.
Mark = dict[str, Any]
#: The colour of the text around the plot, so that one plot suits light and dark pages.
INK = "currentColor"
_PHONE_PIXELS = 700


def strategy_colour(label: str) -> str:
    """A strategy's variants share its colour, so charts name them on an axis too."""
    if is_import(label):
        return PEOPLE_COLOUR
    name = re.split("[+@]", label)[0]
    spare = _SPARE_COLOURS[zlib.crc32(name.encode()) % len(_SPARE_COLOURS)]
    return _STRATEGY_COLOURS.get(name, spare)


# Paul Tol's muted palette, which does too.
_MUTED = [
    *("#BBBBBB", "#882255", "#5E4FB8", "#AA4499", "#CC6677"),
    *("#88CCEE", "#44AA99", "#DDCC77", "#999933", "#117733"),
]
# The first family's causes take the colours in order, and the others' from the end.
CAUSE_COLOURS = {
    name: _MUTED[place if number == 0 else -1 - place]
    for number, family in reversed(list(enumerate(FAMILIES.values())))
    for place, name in enumerate(family.causes)
}

NEUTRAL = "#8A8F98"
VERDICT_COLOURS = {"supported": "#009E73", "contradicted": "#D55E00", "not settled": NEUTRAL}
VERDICT_COLOURS |= dict.fromkeys(("no effect", "too small to matter"), "#0072B2")
WAY_OUT_COLOURS = {"no_way_out": "#0072B2", "win_still_there": "#E69F00", "unknown": NEUTRAL}
#: Three levels are played by `planner`, so the weaker take lighter shades of its colour.
LEVEL_COLOURS = {name: strategy_colour(level.strategy) for name, level in LEVELS.items()}
LEVEL_COLOURS |= {"casual": "#A9D3EA", "average": "#5BA3CF"}
PEOPLE_COLOUR = _SPARE_COLOURS[0]


class Plot(NamedTuple):
    title: str
    subject: str  # whose games it shows, for where the page does not already say so
    spec: Spec  # Vega-Lite, without data. Its last layer has the tooltips and takes clicks.
    marks: list[Mark]
    note: str = ""
    terms: Mapping[str, str] = {}  # the words that it uses, each with its meaning

    def with_data(self) -> Spec:
        values = [{key: mark[key] for key in mark.keys() - {"source"}} for mark in self.marks]
        return self.spec | {"data": {"values": values}}


def pairing_subject(row: Row) -> str:
    if "name" in row:
        return f"{game_name(row['rules'])}, imported as {row['name']}"
    return f"{row_strategy_name(row)} playing {game_name(row.get('base') or row['rules'])}"


def interval_mark(row: Row, value: str, **more: Any) -> Mark:
    """A mark at the row's column `value`, with its interval from `low` to `high`."""
    return {"source": row, "value": row[value], "low": row["low"], "high": row["high"], **more}


def by_width(on_phone: float | str, otherwise: float | str) -> Spec:
    """A property that depends on the width of the window. Text is taken as a Vega expression."""
    return {"expr": f"windowSize()[0] < {_PHONE_PIXELS} ? {on_phone} : {otherwise}"}


def target_layer(mark: Spec, encoding: Spec) -> Spec:
    return {"mark": mark, "encoding": encoding | {"tooltip": {"field": "tooltip"}}}


def opacity_if(test: str, value: float, otherwise: float) -> Spec:
    return {"opacity": {"condition": {"test": test, "value": value}, "value": otherwise}}


def faded_marks() -> Spec:
    return opacity_if("!datum.selected && (datum.unselected || datum.faint)", 0.35, 1)


def number_axis(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title} | more


def percent_axis(field: str, title: str, **more: Any) -> Spec:
    return number_axis(field, title, axis={"format": ".3~%", "tickCount": 5, "grid": True}, **more)


def category_axis(field: str, title: str | None, order: Iterable[Any], **axis: Any) -> Spec:
    scale = {"domain": list(dict.fromkeys(order))}
    axis = {"labelAngle": 0} | axis
    return {"field": field, "type": "ordinal", "title": title, "scale": scale, "axis": axis}


def own_colour() -> Spec:
    return {"field": "colour", "type": "nominal", "scale": None, "legend": None}


def series_colour(colours: Mapping[str, str], side: str = "bottom") -> Spec:
    """By each mark's `series`, with a legend narrow enough for half of a small screen."""
    scale = {"domain": list(colours), "range": list(colours.values())}
    columns = 2 if sum(map(len, colours)) > 48 else len(colours)
    legend: Spec = {"orient": side, "title": None, "columns": columns}
    legend |= {"symbolOpacity": 1, "offset": 6, "labelLimit": by_width(160, 220)}
    shown = legend if len(colours) > 1 else None
    return {"field": "series", "type": "nominal", "scale": scale, "legend": shown}
