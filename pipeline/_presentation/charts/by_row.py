"""Shapes of plot that have one labelled row for each thing compared."""

from collections.abc import Mapping, Sequence

from pipeline._presentation.charts.colours import NEUTRAL
from pipeline._presentation.charts.parts import (
    INK,
    Mark,
    Spec,
    category_axis,
    faded_marks,
    number_axis,
    opacity_if,
    own_colour,
    percent_axis,
    series_colour,
    target_layer,
)

ROW_HEIGHT = 24

_LABEL_LIMIT = 250  # pixels
_LETTER_WIDTH = 6

#: An axis of rates on which 0.1% and 50% can both be read: its power, and its ticks.
_RATE_POWER = 0.35
_RATE_TICKS = [0.001, 0.01, 0.1, 0.25, 0.5, 1]


def rate_dots(marks: Sequence[Mark], title: str = "Deals won") -> Spec:
    """A dot at `value`, or a bar from there to `most`, on a line from `low` to `high`."""
    scale = {"type": "pow", "exponent": _RATE_POWER, "domain": [0, 1]}
    ticks = {"values": _RATE_TICKS, "format": ".2~%", "grid": True, "labelOverlap": "greedy"}
    axis = number_axis("value", f"{title} (small rates are stretched)", scale=scale, axis=ticks)
    return _rows(marks, _dots(axis))


def change_dots(marks: Sequence[Mark], title: str) -> Spec:
    """Like `rate_dots`, for changes in percentage points about a line at zero."""
    axis = number_axis("value", title, axis={"format": "+~r", "tickCount": 5, "grid": True})
    zero = {"mark": {"type": "rule", "color": NEUTRAL}, "encoding": {"x": {"datum": 0}, "y": None}}
    return _rows(marks, [zero, *_dots(axis)])


def row_bars(marks: Sequence[Mark], axis: Spec) -> Spec:
    """A bar to `value`, with its interval from `low` to `high` if it has one."""
    bars = {"mark": {"type": "bar", "height": 16}, "encoding": {"x": axis, "color": own_colour()}}
    whiskers = {
        "mark": {"type": "rule", "color": INK},
        "encoding": {"x": axis | {"field": "low"}, "x2": {"field": "high"}},
    }
    return _rows(marks, [bars, whiskers] if "low" in marks[0] else [bars])


def stacked_rows(labels: Sequence[str], title: str, colours: Mapping[str, str]) -> Spec:
    """Shares that add up to 1 in each row. Each `series` has its colour and its `order`."""
    y = _labels(labels)
    x = percent_axis("value", title, stack="zero", scale={"domain": [0, 1]})
    encoding = {"x": x, "y": y, "color": series_colour(colours), "order": {"field": "order"}}
    bars = target_layer({"type": "bar", "height": 18}, encoding | faded_marks())
    counts = _texts()
    counts["encoding"]["y"] = y
    counts["transform"] = [{"aggregate": [], "groupby": ["label", "text"]}]
    return {"height": {"step": ROW_HEIGHT}, "layer": [counts, bars]}


def _rows(marks: Sequence[Mark], layers: Sequence[Spec]) -> Spec:
    """The whole of a row takes clicks, from its label to its text."""
    left = min(_LETTER_WIDTH * max(len(mark["label"]) for mark in marks), _LABEL_LIMIT) + 8
    right = _LETTER_WIDTH * max(len(mark["text"]) for mark in marks) + 12
    span = {"x": {"value": -left}, "x2": {"value": {"expr": f"width + {right}"}}}
    target = target_layer(
        {"type": "rect", "color": NEUTRAL}, span | opacity_if("datum.selected", 0.2, 0)
    )
    faint = opacity_if("datum.faint", 0.4, 1)
    return {
        "height": {"step": ROW_HEIGHT},
        "encoding": {"y": _labels([mark["label"] for mark in marks])},
        "layer": [
            *(layer | {"encoding": faint | layer["encoding"]} for layer in (*layers, _texts())),
            target,
        ],
    }


def _labels(order: Sequence[str]) -> Spec:
    return category_axis("label", None, order, labelLimit=_LABEL_LIMIT, labelOverlap=False)


def _dots(axis: Spec) -> list[Spec]:
    colour = {"color": own_colour()}
    return [
        {
            "mark": {"type": "bar", "height": 11, "fillOpacity": 0.55},
            "encoding": {"x": axis, "x2": {"field": "most"}} | colour,
            "transform": [{"filter": "datum.most > datum.value"}],
        },
        {
            "mark": {"type": "rule", "strokeWidth": 2.5},
            "encoding": {"x": axis | {"field": "low"}, "x2": {"field": "high"}} | colour,
        },
        {
            "mark": {"type": "circle", "size": 90},
            "encoding": {"x": axis} | colour,
            "transform": [{"filter": "!(datum.most > datum.value)"}],
        },
    ]


def _texts() -> Spec:
    """In a column of their own, to the right of the plot."""
    style = {"type": "text", "align": "left", "dx": 12, "color": INK, "fontSize": 12}
    return {"mark": style, "encoding": {"x": {"value": "width"}, "text": {"field": "text"}}}
