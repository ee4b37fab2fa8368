"""What ran and whether it finished, its speed and disk, and how the estimates have narrowed."""

from collections.abc import Sequence

import polars as pl
import streamlit as st
from rich.filesize import decimal

from dashboard.widgets.data import load, page_snapshot
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table, figure
from dashboard.widgets.game_lists import Listing, Selection, pairing_of
from dashboard.widgets.menus import choose_pairing, pairings_or_stop
from dashboard.widgets.text import plain
from pipeline.analyses.history import run_details, stored_size
from pipeline.analyses.rates import convergence
from pipeline.presentation.cells import Column, Row
from pipeline.presentation.names import game_name
from pipeline.presentation.registry import ANALYSES
from pipeline.wording import counted

_NAMED = 3  # of a run's rule sets or strategies


def what_it_played(row: Row) -> str:
    def some(names: Sequence[str]) -> str:
        return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (
            len(names) > _NAMED
        )

    games = [game_name(rules) for rules in row["rule_sets"]]
    return f"{some(row['strategies'])}\non {some(games)}" if games else ""


def games_of_run(row: Row) -> Selection:
    return Selection(f"Run {row['run']}", [Listing("Played", None, {"run": row["run"]})])


def games_so_far(row: Row) -> Selection:
    title = f"The estimate after {counted(row['games'], 'game')} came from run {row['run']}"
    return Selection(
        title, [Listing("Won in that run", pairing_of(row), {"won": True, "run": row["run"]})]
    )


def draw_runs(runs: pl.DataFrame) -> None:
    [latest] = page_snapshot().last_runs(1)
    last = runs.filter(run=latest.run).row(0, named=True)
    games, size = load(stored_size)
    speed = last["games_per_second"]
    totals = {
        "Last run": last["status"],
        "Its games a second": "not known" if speed is None else f"{speed:,.0f}",
        "Games stored": f"{games:,}",
        "Size of the store now": decimal(size),
    }
    for column, (label, value) in zip(st.columns(4), totals.items(), strict=True):
        column.metric(label, plain(value), border=True)
    by_run = RowGames(["run"], games_of_run)
    columns = {
        "status": Column(lambda row: row["status"] + f": {row['error']}" * bool(row["error"])),
        "what it played": Column(what_it_played),
    }
    analysis_table("run_history", runs, by_run, columns)
    plots = ANALYSES["run_history"].plots(runs)[1:]
    for column, name, plot in zip(st.columns(2), ("speed", "disk"), plots, strict=True):
        with column:
            figure(name, plot, runs, by_run)


st.header("What has been played?", anchor=False)
if not (runs := load(run_details)).is_empty():
    draw_runs(runs)
pairings = pairings_or_stop()
st.subheader("Estimates", anchor=False)
stages = load(convergence, *choose_pairing(pairings))
analysis_figure("convergence", "convergence", stages, RowGames(["games"], games_so_far))
