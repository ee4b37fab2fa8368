"""What ran and whether it finished, its speed and disk, and how the estimates have tightened."""

import polars as pl
import streamlit as st
from rich.filesize import decimal

from dashboard._address import choose_side, sides_or_stop
from dashboard._charts.parts import (
    NEUTRAL,
    number,
    percent_axis,
    tips_of,
    with_fields,
)
from dashboard._charts.plots import bands, categories, stacks
from dashboard._data import follow_the_store, load
from dashboard._figure import Behind, Listing, Row, by_seeds, figure, table
from dashboard._text import plain
from pipeline import convergence, run_history
from pipeline._analyses.operations import first_shard
from pipeline._analyses.sides import Side
from pipeline._colours import strategy_colour

_CHARTED_RUNS = 30
_STATUS_COLOURS = {"finished": NEUTRAL, "running": "#56B4E9", "unfinished": "#D55E00"}


def played_in(row: Row) -> Listing:
    rules, strategy, seeds = load(first_shard, row["run"])
    heading = f"The first games of run {row['run']}"
    return Listing(heading, rules, strategy, {"seeds": seeds})


def draw_by_run(runs: pl.DataFrame, name: str, question: str, title: str, unit: float) -> None:
    kinds = [status if status in _STATUS_COLOURS else "unfinished" for status in runs["status"]]
    rows = with_fields(
        tips_of("run_history", runs),
        x=list(runs["run"]),
        value=list(runs[name] / unit),
        order=list(runs["run"]),
        series=kinds,
    )
    colours = {kind: colour for kind, colour in _STATUS_COLOURS.items() if kind in kinds}
    last = max(runs["run"])
    x = categories("x", "Run", range(max(last - _CHARTED_RUNS, 0) + 1, max(last, 10) + 1))
    chart = stacks(rows, x, number("value", title), colours)
    figure(name.replace("_", "-"), question, runs, chart, Behind(["run"], played_in))


def draw_convergence(side: Side) -> None:
    stages = load(convergence, *side)
    rows = with_fields(
        tips_of("convergence", stages),
        x=list(stages["games"]),
        series=["rate"] * len(stages),
        value=list(stages["win_rate"]),
        low=list(stages["low"]),
        high=list(stages["high"]),
    )
    x = number(
        "x", "Games played (log scale)", scale={"type": "log", "nice": False}, axis={"format": "~s"}
    )
    chart = bands(
        rows, x, percent_axis("value", "Win rate"), {"rate": strategy_colour(side.strategy)}
    )
    behind = by_seeds("games", heading="Wins that came in then")
    figure("convergence", "How has the estimate tightened?", stages, chart, behind)


st.header("What has been played?", anchor=False)
sides, runs = sides_or_stop(), load(run_history)
if not runs.is_empty():
    last = runs.row(0, named=True)
    totals = {
        "Last run": last["status"],
        "Games": f"{runs['games_played'].sum():,}",
        "Moves": f"{runs['moves'].sum():,}",
        "Written to disk": decimal(last["bytes_so_far"]),
    }
    for column, (label, value) in zip(st.columns(4), totals.items(), strict=True):
        column.metric(label, plain(value), border=True)
    table("run_history", runs, Behind(["run"], played_in))
    left, right = st.columns(2)
    with left:
        recent = runs.head(_CHARTED_RUNS)
        if recent["games_per_second"].count():
            draw_by_run(recent, "games_per_second", "How fast was each run?", "Games a second", 1)
        else:
            st.info("A run's speed shows here once it has ended.")
    with right:
        draw_by_run(recent, "bytes_so_far", "How has the store grown?", "Megabytes written", 1e6)
st.subheader("Estimates", anchor=False)
draw_convergence(choose_side(sides))
follow_the_store()
