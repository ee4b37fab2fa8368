"""Charts, with one colour for each strategy wherever it appears."""

import zlib
from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl
import streamlit as st

# Okabe and Ito's palette, which stays distinct under colour blindness.
_COLOURS = {
    "random": "#999999",
    "tap": "#E69F00",
    "greedy": "#56B4E9",
    "tips": "#009E73",
    "planner": "#0072B2",
    "expert": "#D55E00",
    "solver": "#CC79A7",
}
_SPARE_COLOURS = ("#8C6D31", "#7B68AE")  # for users' own
_ROW_HEIGHT = 24
_NEAR_ZERO = 1e-4  # below this the stretched scale is linear, so that it has a place for zero
_STRETCHED_TICKS = [0, 0.001, 0.01, 0.1, 1]


def strategy_colour(strategies: Sequence[str]) -> alt.Color:
    """A strategy's variants share its colour, so charts name them on an axis too."""
    names = [label.split("+")[0].split("@")[0] for label in strategies]
    spare = (_SPARE_COLOURS[zlib.crc32(name.encode()) % len(_SPARE_COLOURS)] for name in names)
    colours = [_COLOURS.get(name, other) for name, other in zip(names, spare, strict=True)]
    scale = alt.Scale(domain=list(strategies), range=colours)
    return alt.Color("strategy:N", scale=scale, legend=None)


def win_rate_chart(rates: pl.DataFrame, stretched: bool, highest: float) -> alt.LayerChart:
    """The strategies of one rule set: a dot for each rate and a line for its interval."""
    if stretched:
        scale = alt.Scale(type="symlog", constant=_NEAR_ZERO, domain=[0, 1])
        axis = alt.Axis(values=_STRETCHED_TICKS, format=".2~%", grid=True, labelFlush=False)
    else:
        scale = alt.Scale(domain=[0, highest], nice=True)
        axis = alt.Axis(format=".4~%", tickCount=5, grid=True, labelFlush=False)
    players = alt.Y(
        "player:N",
        sort=None,
        title=None,
        axis=alt.Axis(labelLimit=260, labelFlush=False),
    )
    base = alt.Chart(rates).encode(
        y=players,
        tooltip=[
            alt.Tooltip("player:N", title="Strategy"),
            alt.Tooltip("rate_text:N", title="Win rate"),
            alt.Tooltip("interval_text:N", title="95% interval"),
            alt.Tooltip("wins:Q", title="Wins", format=","),
            alt.Tooltip("games:Q", title="Games", format=","),
        ],
    )
    colour = strategy_colour(rates["strategy"].to_list())
    rate = alt.X("win_rate:Q", scale=scale, axis=axis, title="Games won")
    lines = base.mark_rule(strokeWidth=3).encode(
        x=alt.X("low:Q", title="Games won"), x2="high:Q", color=colour
    )
    dots = base.mark_circle(size=90, opacity=1).encode(x=rate, color=colour)
    # Each figure goes on the side of its interval that has room, so all plots keep one width.
    crowded = alt.datum.high > (0.2 if stretched else 0.8 * highest)
    ink = "#d0d0d0" if st.context.theme.type == "dark" else "#404040"
    sides: list[tuple[Any, ...]] = [(~crowded, "left", 9, "high"), (crowded, "right", -9, "low")]
    figures = [
        base.transform_filter(where)
        .mark_text(align=align, dx=offset, color=ink, fontSize=12)
        .encode(x=alt.X(f"{end}:Q", title="Games won"), text="rate_text:N")
        for where, align, offset, end in sides
    ]
    return alt.LayerChart(
        layer=[dots, lines, *figures],
        height=alt.Step(_ROW_HEIGHT),
        padding={"right": 16, "left": 4, "top": 4, "bottom": 4},
    )
