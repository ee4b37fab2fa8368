"""Charts over two axes."""

from collections.abc import Mapping, Sequence
from typing import Any

from dashboard._charts.parts import (
    Chart,
    Spec,
    dimmed_unless_picked,
    ink,
    legend_colour,
    number,
    own_colour,
    percent_axis,
    picking,
)

Rows = list[dict[str, Any]]
HEIGHT = 260


def categories(field: str, title: str, order: Sequence[Any], **axis: Any) -> Spec:
    scale = {"domain": list(dict.fromkeys(order))}
    axis = {"labelAngle": 0} | axis
    return {"field": field, "type": "ordinal", "title": title, "scale": scale, "axis": axis}


def stock_axis() -> Spec:
    return number("x", "Cards left in the stock", scale={"reverse": True, "nice": False})


def columns(rows: Rows, x: Spec, title: str) -> Chart:
    """A column to each `value`, with its interval from `low` to `high`."""
    y = percent_axis("value", title)
    bars = picking({"type": "bar"}, {"y": y, "color": own_colour()} | dimmed_unless_picked())
    whiskers = {
        "mark": {"type": "rule", "color": ink()},
        "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}},
    }
    return Chart({"height": HEIGHT, "encoding": {"x": x}, "layer": [bars, whiskers]}, rows)


def stacks(rows: Rows, x: Spec, y: Spec, colours: Mapping[str, str]) -> Chart:
    encoding = {"x": x, "y": y, "color": legend_colour("series", colours)}
    encoding["order"] = {"field": "order"}
    bars = picking({"type": "bar"}, encoding | dimmed_unless_picked())
    return Chart({"height": HEIGHT + 40, "layer": [bars]}, rows)


def bands(rows: Rows, x: Spec, y: Spec, colours: Mapping[str, str]) -> Chart:
    """For each `series`, a line through its `value`s in a band from `low` to `high`."""
    colour = legend_colour("series", colours)
    if len(colours) == 1:
        colour["legend"] = None
    band = {
        "mark": {"type": "area", "opacity": 0.22},
        "encoding": {"y": y | {"field": "low"}, "y2": {"field": "high"}},
    }
    line = {"mark": {"type": "line", "strokeWidth": 2}, "encoding": {"y": y}}
    shown = {"condition": {"param": "pick", "empty": False, "value": 1}, "value": 0.01}
    points = picking({"type": "circle", "size": 130}, {"y": y, "opacity": shown})
    height = HEIGHT + 30 * (len(colours) > 1)
    spec = {"height": height, "encoding": {"x": x, "color": colour}, "layer": [band, line, points]}
    return Chart(spec, rows)


def heat_map(rows: Rows, x_title: str, y_title: str, orders: Sequence[Sequence[str]]) -> Chart:
    """Cells at `x` and `y`, shaded by `value` and showing their `text`."""
    highest = max(max(row["value"] for row in rows), 1e-9)
    scale = {"type": "sqrt", "domain": [0, highest], "range": ["#eef4fa", "#08417a"]}
    shade = {"color": number("value", scale=scale, legend=None)}
    cells = picking({"type": "rect", "cornerRadius": 3}, shade | dimmed_unless_picked())
    dark = {"test": f"datum.value > {0.3 * highest}", "value": "white"}
    texts = {
        "mark": {"type": "text", "fontSize": 13},
        "encoding": {"text": {"field": "text"}, "color": {"condition": dark, "value": "#1a1c20"}},
    }
    axes = {"x": categories("x", x_title, orders[0]), "y": categories("y", y_title, orders[1])}
    for axis in axes.values():
        axis["scale"]["paddingInner"] = 0.06
    return Chart({"height": {"step": 42}, "encoding": axes, "layer": [cells, texts]}, rows)
