"""Shapes of plot that have two axes."""

from collections.abc import Mapping

from pipeline._presentation.charts.colours import NEUTRAL
from pipeline._presentation.charts.parts import (
    INK,
    Spec,
    faded_marks,
    number_axis,
    opacity_if,
    own_colour,
    series_colour,
    target_layer,
)

_HEIGHT = 260


def stock_axis() -> Spec:
    return number_axis("x", "Cards left in the stock", scale={"reverse": True, "nice": False})


def column_bars(x: Spec, y: Spec) -> Spec:
    """A bar up to each `value`, with its interval from `low` to `high`."""
    whiskers = {
        "mark": {"type": "rule", "color": INK},
        "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}},
    }
    bars = {"mark": "bar", "encoding": {"y": y, "color": own_colour()} | faded_marks()}
    whole_height = {"y": {"value": 0}, "y2": {"value": {"expr": "height + 24"}}}  # and the label
    shade = opacity_if("datum.selected", 0.16, 0)
    target = target_layer({"type": "rect", "color": NEUTRAL}, whole_height | shade)
    return {"height": _HEIGHT, "encoding": {"x": x}, "layer": [bars, whiskers, target]}


def stacked_bars(x: Spec, y: Spec, colours: Mapping[str, str]) -> Spec:
    """Each `series` has its colour, and they are stacked by `order`."""
    encoding = {"x": x, "y": y, "color": series_colour(colours), "order": {"field": "order"}}
    return {"height": _HEIGHT, "layer": [target_layer({"type": "bar"}, encoding | faded_marks())]}


def lines_in_bands(x: Spec, y: Spec, colours: Mapping[str, str]) -> Spec:
    """For each `series`, a line through its values in a band from `low` to `high`."""
    band = {
        "mark": {"type": "area", "opacity": 0.22},
        "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}},
    }
    line = {"mark": {"type": "line", "strokeWidth": 2}, "encoding": {"y": y}}
    shown = opacity_if("datum.selected", 1, 0.01)
    dots = target_layer({"type": "circle", "size": 130}, {"y": y} | shown)
    encoding = {"x": x, "color": series_colour(colours)}
    return {"height": _HEIGHT, "encoding": encoding, "layer": [band, line, dots]}


def heat_map(x: Spec, y: Spec, highest: float) -> Spec:
    """Cells shaded by `value`, from 0 to `highest`, and showing their `text`."""
    scale = {"type": "sqrt", "domain": [0, highest or 1], "range": ["#eef4fa", "#08417a"]}
    shade = {"color": number_axis("value", scale=scale, legend=None)}
    cells = {"mark": {"type": "rect", "cornerRadius": 3}, "encoding": shade}
    on_dark = {"test": f"datum.value > {0.3 * highest}", "value": "white"}
    texts = {
        "mark": {"type": "text", "fontSize": 13},
        "encoding": {
            "text": {"field": "text"},
            "color": {"condition": on_dark, "value": "#1a1c20"},
        },
    }
    ring = {"type": "rect", "fill": "transparent", "stroke": "#E69F00", "strokeWidth": 4}
    target = target_layer(ring, opacity_if("datum.selected", 1, 0))
    for axis in (x, y):
        axis["scale"]["paddingInner"] = 0.06
    return {"height": {"step": 42}, "encoding": {"x": x, "y": y}, "layer": [cells, texts, target]}
