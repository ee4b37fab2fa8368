"""What the charts share: colours, selection, tooltips and scales."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl
import streamlit as st

from pipeline._analyses.wording import CAUSE_NAMES, in_words

Spec = dict[str, Any]
PICK = "pick"
ROW_HEIGHT = 24

# Paul Tol's muted palette, which stays distinct under colour blindness.
_MUTED = [
    "#BBBBBB",
    "#882255",
    "#5E4FB8",
    "#AA4499",
    "#CC6677",
    "#88CCEE",
    "#44AA99",
    "#DDCC77",
    "#999933",
]
CAUSE_COLOURS = dict(zip(CAUSE_NAMES.values(), _MUTED, strict=True))
NEUTRAL = "#8A8F98"


class Chart(NamedTuple):
    spec: Spec
    rows: list[dict[str, Any]]


def ink() -> str:
    return "#d8dade" if st.context.theme.type == "dark" else "#3a3d44"


def tips_of(analysis: str, frame: pl.DataFrame) -> list[dict[str, str]]:
    """For each row, a tooltip with the cells of the analysis's table."""
    cells = in_words(analysis, frame)
    cells.pop("for example", None)
    return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def with_fields(tips: Sequence[Mapping[str, str]], **fields: Sequence[Any]) -> list[dict[str, Any]]:
    columns = {"tip": tips, **fields}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def picking(mark: Spec, encoding: Spec | None = None) -> Spec:
    """The layer that takes clicks and shows tooltips."""
    select = {"type": "point", "fields": ["row"], "toggle": False}
    return {
        "mark": mark | {"cursor": "pointer"},
        "params": [{"name": PICK, "select": select}],
        "encoding": (encoding or {}) | {"tooltip": {"field": "tip"}},
    }


def whole_rows() -> Spec:
    """Makes all of a row's width its target, and shades the one selected."""
    shade = {"condition": {"param": PICK, "empty": False, "value": 0.16}, "value": 0}
    span = {"x": {"value": 0}, "x2": {"value": "width"}, "opacity": shade}
    return picking({"type": "rect", "color": NEUTRAL}, span)


def dimmed_unless_picked() -> Spec:
    return {"opacity": {"condition": {"param": PICK, "value": 1}, "value": 0.35}}


def number(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title} | more


def percent_axis(field: str, title: str, **more: Any) -> Spec:
    return number(field, title, axis={"format": ".3~%", "tickCount": 5, "grid": True}, **more)


def row_labels(order: Sequence[str]) -> Spec:
    axis = {"labelLimit": 300, "labelOverlap": False}
    scale = {"domain": list(dict.fromkeys(order))}
    return {"field": "label", "type": "nominal", "title": None, "scale": scale, "axis": axis}


def own_colour() -> Spec:
    return {"field": "colour", "type": "nominal", "scale": None, "legend": None}


def legend_colour(field: str, colours: Mapping[str, str], columns: int = 4) -> Spec:
    scale = {"domain": list(colours), "range": list(colours.values())}
    legend = {"orient": "bottom", "title": None, "columns": columns, "labelLimit": 200}
    legend |= {"symbolOpacity": 1, "offset": 6}
    return {"field": field, "type": "nominal", "scale": scale, "legend": legend}
