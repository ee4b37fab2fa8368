"""What ran and whether it finished, its speed and disk, and how the estimates have tightened."""

import streamlit as st
from rich.filesize import decimal

from dashboard._widgets import (
    Behind,
    Listing,
    analysis_figure,
    by_seeds,
    choose_pairing,
    figure,
    follow_the_store,
    load,
    pairings_or_stop,
    plain,
    table,
)
from pipeline._analyses import convergence, first_shard, run_history
from pipeline._presentation import ANALYSES, Row


def played_in(row: Row) -> Listing:
    rules, strategy, seeds = load(first_shard, row["run"])
    heading = f"The first games of run {row['run']}"
    return Listing(heading, rules, strategy, {"seeds": seeds})


st.header("What has been played?", anchor=False)
pairings, runs = pairings_or_stop(), load(run_history)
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
    plots = ANALYSES["run_history"].plots(runs)[1:]
    for column, name, plot in zip(st.columns(2), ("games-per-second", "disk"), plots, strict=True):
        with column:
            figure(name, plot, runs, Behind(["run"], played_in))
st.subheader("Estimates", anchor=False)
stages = load(convergence, *choose_pairing(pairings))
analysis_figure("convergence", "convergence", stages, by_seeds("games"))
follow_the_store()
