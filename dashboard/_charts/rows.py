"""Charts with one row for each thing compared."""

from collections.abc import Mapping, Sequence
from typing import Any

from dashboard._charts.parts import (
    CAUSE_COLOURS,
    NEUTRAL,
    ROW_HEIGHT,
    Chart,
    Spec,
    dimmed_unless_picked,
    ink,
    legend_colour,
    number,
    own_colour,
    percent_axis,
    picking,
    row_labels,
    whole_rows,
)
from pipeline._percent import RATE_POWER, RATE_TICKS

Rows = list[dict[str, Any]]


def _layered(rows: Rows, layers: Sequence[Spec]) -> Chart:
    spec = {
        "height": {"step": ROW_HEIGHT},
        "encoding": {"y": row_labels([row["label"] for row in rows])},
        "layer": list(layers),
    }
    return Chart(spec, rows)


def _dots(axis: Spec) -> list[Spec]:
    """From `low` to `high`, with a dot at `value`, or a band from there to `most`."""
    colour = {"color": own_colour()}
    band = {"x": axis, "x2": {"field": "most"}} | colour
    return [
        {
            "mark": {"type": "bar", "height": 11, "opacity": 0.55},
            "encoding": band,
            "transform": [{"filter": "isValid(datum.most)"}],
        },
        {
            "mark": {"type": "rule", "strokeWidth": 2.5},
            "encoding": {"x": axis | {"field": "low"}, "x2": {"field": "high"}} | colour,
        },
        {
            "mark": {"type": "circle", "size": 90, "opacity": 1},
            "encoding": {"x": axis} | colour,
            "transform": [{"filter": "!isValid(datum.most)"}],
        },
    ]


def _figures() -> Spec:
    """In a column of their own, right of the plot."""
    style = {"type": "text", "align": "left", "dx": 12, "color": ink(), "fontSize": 12}
    return {"mark": style, "encoding": {"x": {"value": "width"}, "text": {"field": "text"}}}


def rate_dots(rows: Rows) -> Chart:
    scale = {"type": "pow", "exponent": RATE_POWER, "domain": [0, 1]}
    ticks = {"values": RATE_TICKS, "format": ".2~%", "grid": True, "labelOverlap": False}
    axis = number("value", "Deals won (root scale)", scale=scale, axis=ticks)
    return _layered(rows, [*_dots(axis), _figures(), whole_rows()])


def change_dots(rows: Rows, title: str) -> Chart:
    """Changes in percentage points, about a line at zero."""
    axis = number("value", title, axis={"format": "+~r", "tickCount": 6, "grid": True})
    zero = {"mark": {"type": "rule", "color": NEUTRAL}, "encoding": {"x": {"datum": 0}, "y": None}}
    return _layered(rows, [zero, *_dots(axis), _figures(), whole_rows()])


def share_bars(rows: Rows, title: str) -> Chart:
    """A bar to `value`, with its interval from `low` to `high`."""
    axis = percent_axis("value", title)
    bars = {"mark": {"type": "bar", "height": 16}, "encoding": {"x": axis, "color": own_colour()}}
    whiskers = {
        "mark": {"type": "rule", "color": ink()},
        "encoding": {"x": axis | {"field": "low"}, "x2": {"field": "high"}},
    }
    return _layered(rows, [bars, whiskers, _figures(), whole_rows()])


def cause_mix(rows: Rows, labels: Sequence[str]) -> Chart:
    """Stacked shares of losses. Each row has its `label`, `cause`, `order`, `value` and `text`."""
    present: Mapping[str, str] = {
        cause: colour
        for cause, colour in CAUSE_COLOURS.items()
        if any(row["cause"] == cause for row in rows)
    }
    encoding = {
        "y": row_labels(labels),
        "x": percent_axis("value", "Share of losses", stack="zero", scale={"domain": [0, 1]}),
        "color": legend_colour("cause", present, columns=3),
        "order": {"field": "order"},
    }
    bars = picking({"type": "bar", "height": 18}, encoding | dimmed_unless_picked())
    counts: Spec = _figures() | {"transform": [{"aggregate": [], "groupby": ["label", "text"]}]}
    counts["encoding"]["y"] = encoding["y"]
    return Chart({"height": {"step": ROW_HEIGHT}, "layer": [bars, counts]}, rows)
