"""The shapes of plot: a labelled row for each thing compared, or two axes.

A row's label and text stand on either side of its marks. A phone has no room for that, so there
they stand above them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pipeline.presentation.cells import range_column
from pipeline.presentation.charts.parts import (
    INK,
    NEUTRAL,
    Mark,
    Spec,
    by_width,
    category_axis,
    faded_marks,
    number_axis,
    opacity_if,
    own_colour,
    percent_axis,
    series_colour,
    target_layer,
)
from pipeline.wording import counted

_ROW_HEIGHT = 28
#: A row that rests on fewer games than this is drawn faint.
FEW_GAMES = 10
_WORDS_UP, _MARKS_DOWN = by_width(-6, 0), by_width(6, 0)
_BAR = {"type": "bar", "height": by_width(10, 17), "yOffset": _MARKS_DOWN}
_LABEL_LIMIT = 250  # pixels
_LETTER_WIDTH = 6
#: An axis of rates on which 0.1% and 50% can both be read: its power, and its ticks.
_RATE_POWER = 0.35
_RATE_TICKS = [0.001, 0.01, 0.1, 0.25, 0.5, 1]
_HEIGHT = 260


def rate_dots(marks: Sequence[Mark], title: str = "Deals won") -> Spec:
    """A dot at `value`, or a bar from there to `most`, on a line from `low` to `high`."""
    scale = {"type": "pow", "exponent": _RATE_POWER, "domain": [0, 1]}
    ticks = {"values": _RATE_TICKS, "format": ".2~%", "grid": True, "labelOverlap": "greedy"}
    axis = number_axis("value", f"{title} (small rates are stretched)", scale=scale, axis=ticks)
    return _rows(marks, _dots(axis))


def change_dots(marks: Sequence[Mark], title: str) -> Spec:
    """Like `rate_dots`, for changes in percentage points about a line at zero."""
    axis = number_axis("value", title, axis={"format": "+~r", "tickCount": 5, "grid": True})
    rule = {"type": "rule", "color": NEUTRAL, "strokeOpacity": by_width(0.3, 1)}
    once = [{"sample": 1}]
    zero = {"mark": rule, "transform": once, "encoding": {"x": {"datum": 0}, "y": None}}
    return _rows(marks, [zero, *_dots(axis)])


def row_bars(marks: Sequence[Mark], axis: Spec) -> Spec:
    """A bar to `value`, with its interval from `low` to `high` if it has one."""
    bars = {"mark": _BAR, "encoding": {"x": axis, "color": own_colour()}}
    whiskers = {
        "mark": {"type": "rule", "color": INK, "yOffset": _MARKS_DOWN},
        "encoding": {"x": axis | {"field": "low"}, "x2": {"field": "high"}},
    }
    return _rows(marks, [bars, whiskers] if "low" in marks[0] else [bars])


def divided_bar(label: str, whole: Mark, parts: Sequence[Mark]) -> Iterator[Mark]:
    """A row's marks, from its `parts`, which each have a `series` and a `count`.

    The mark for the `whole` has the row's `text`, and takes clicks on the label.
    """
    total, start = sum(part["count"] for part in parts), 0.0
    shared = {"label": label, "faint": total < FEW_GAMES}
    yield {"text": counted(total, "loss")} | shared | whole
    for part in (part for part in parts if part["count"]):
        end = start + part["count"] / total
        tooltip = (
            f"{part['series']}: {part['count']:,} of {counted(total, 'loss')}\n"
            f"95% interval: {range_column().text(part['source'])}"
        )
        yield shared | part | {"start": start, "end": end, "tooltip": tooltip}
        start = end


def faint_note(marks: Sequence[Mark]) -> str:
    return f" A faint row has fewer than {FEW_GAMES} losses." * any(m["faint"] for m in marks)


def stacked_rows(labels: Sequence[str], title: str, colours: Mapping[str, str]) -> Spec:
    """For the marks of `divided_bar`."""
    x = percent_axis("start", title, scale={"domain": [0, 1]})
    bars = {
        "mark": _BAR,
        "transform": [{"filter": "datum.series"}],
        "encoding": {"x": x, "x2": {"field": "end"}, "color": series_colour(colours, "top")}
        | faded_marks(),
    }
    texts = _texts() | {"transform": [{"filter": "!datum.series"}]}
    left = by_width(0, -_label_width(labels))
    span = {
        "x": {"value": {"expr": f"datum.series ? width * datum.start : ({left['expr']})"}},
        "x2": {"value": {"expr": "datum.series ? width * datum.end : 0"}},
    }
    shade = opacity_if("datum.selected", 0.2, 0)
    target = target_layer({"type": "rect", "color": NEUTRAL}, span | shade)
    encoding = {"y": _labels(labels)}
    return {"height": {"step": _ROW_HEIGHT}, "encoding": encoding, "layer": [bars, texts, target]}


def _label_width(labels: Iterable[str]) -> int:
    return min(_LETTER_WIDTH * max(map(len, labels)), _LABEL_LIMIT) + 8


def _rows(marks: Sequence[Mark], layers: Sequence[Spec]) -> Spec:
    """The whole of a row takes clicks, from its label to its text."""
    left = _label_width(mark["label"] for mark in marks)
    right = _LETTER_WIDTH * max(len(mark["text"]) for mark in marks) + 12
    span = {
        "x": {"value": by_width(0, -left)},
        "x2": {"value": by_width("width", f"width + {right}")},
    }
    target = target_layer(
        {"type": "rect", "color": NEUTRAL}, span | opacity_if("datum.selected", 0.2, 0)
    )
    faint = opacity_if("datum.faint", 0.4, 1)
    return {
        "height": {"step": _ROW_HEIGHT},
        "encoding": {"y": _labels([mark["label"] for mark in marks])},
        "layer": [
            *(layer | {"encoding": faint | layer["encoding"]} for layer in (*layers, _texts())),
            target,
        ],
    }


def _labels(order: Sequence[str]) -> Spec:
    places = {"labelAlign": by_width("'left'", "'right'"), "labelPadding": by_width(0, 8)}
    places |= {"labelOffset": _WORDS_UP, "labelLimit": by_width(200, _LABEL_LIMIT)}
    lines = {"ticks": False, "grid": True, "tickBand": "extent", "gridOpacity": by_width(1, 0)}
    return category_axis("label", None, order, labelOverlap=False, **places, **lines)


def _dots(axis: Spec) -> list[Spec]:
    colour, offset = {"color": own_colour()}, {"yOffset": _MARKS_DOWN}
    return [
        {
            "mark": {"type": "bar", "height": 9, "fillOpacity": 0.55} | offset,
            "encoding": {"x": axis, "x2": {"field": "most"}} | colour,
            "transform": [{"filter": "datum.most > datum.value"}],
        },
        {
            "mark": {"type": "rule", "strokeWidth": 2.5} | offset,
            "encoding": {"x": axis | {"field": "low"}, "x2": {"field": "high"}} | colour,
        },
        {
            "mark": {"type": "circle", "size": 90} | offset,
            "encoding": {"x": axis} | colour,
            "transform": [{"filter": "!(datum.most > datum.value)"}],
        },
    ]


def _texts() -> Spec:
    """In a column of their own, to the right of the plot."""
    place = {"align": by_width("'right'", "'left'"), "dx": by_width(0, 12), "dy": _WORDS_UP}
    style = {"type": "text", "color": INK, "fontSize": by_width(11, 12)} | place
    return {"mark": style, "encoding": {"x": {"value": "width"}, "text": {"field": "text"}}}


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


def heat_map(x: Spec, y: Spec, highest: float, row_height: int = 42) -> Spec:
    """Cells shaded by `value`, from 0 to `highest`, and showing their `text`."""
    scale = {
        "type": "pow",
        "exponent": 0.7,
        "domain": [0, highest or 1],
        "range": ["#eef4fa", "#08417a"],
    }
    shade = {"color": number_axis("value", scale=scale, legend=None)}
    cells = {"mark": {"type": "rect", "cornerRadius": 3}, "encoding": shade}
    on_dark = {"test": f"datum.value > {0.45 * highest}", "value": "white"}
    texts = {
        "mark": {"type": "text", "fontSize": by_width(11, 13)},
        "encoding": {
            "text": {"field": "text"},
            "color": {"condition": on_dark, "value": "#1a1c20"},
        },
    }
    ring = {"type": "rect", "fill": "transparent", "stroke": "#E69F00", "strokeWidth": 4}
    target = target_layer(ring, opacity_if("datum.selected", 1, 0))
    for axis in (x, y):
        axis["scale"]["paddingInner"] = 0.06
    return {
        "height": {"step": row_height},
        "encoding": {"x": x, "y": y},
        "layer": [cells, texts, target],
    }
