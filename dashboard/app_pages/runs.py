"""What ran and whether it finished, its speed and disk, and how the estimates have narrowed."""

from collections.abc import Sequence

import polars as pl
import streamlit as st
from rich.filesize import decimal

from dashboard.widgets.data import ENDED_BADLY, load, page_snapshot
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table, figure
from dashboard.widgets.game_lists import Listing, Selection, pairing_of
from dashboard.widgets.menus import choose_pairing, choose_part, pairings_or_stop
from dashboard.widgets.text import headline
from pipeline.analyses.history import run_details, stored_size
from pipeline.analyses.rates import convergence
from pipeline.presentation.cells import Column, Row
from pipeline.presentation.names import game_name
from pipeline.presentation.registry import ANALYSES
from pipeline.wording import counted, duration, player_name

_PARTS = {"games": "Games", "speed": "Speed", "disk": "Disk", "estimates": "Estimates"}
_ONLY_IN_CHARTS = ("planned", "games a second", "post-mortems", "disk")  # and their tooltips
_NAMED = 3  # of a run's rule sets or strategies


def what_it_played(row: Row) -> str:
    def some(names: Sequence[str]) -> str:
        return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (
            len(names) > _NAMED
        )

    games = [game_name(rules) for rules in row["rule_sets"]]
    players = list(map(player_name, row["strategies"]))
    played = f"{some(players)} on {some(games)}" if games else ""
    return ": ".join(filter(None, (row["study"], played)))


def games_of_run(row: Row) -> Selection:
    return Selection(f"Run {row['run']}", [Listing("Played", None, {"run": row["run"]})])


def games_so_far(row: Row) -> Selection:
    title = f"The estimate after {counted(row['games'], 'game')} came from run {row['run']}"
    return Selection(
        title, [Listing("Won in that run", pairing_of(row), {"won": True, "run": row["run"]})]
    )


def draw_headline(runs: pl.DataFrame) -> None:
    [latest] = page_snapshot().last_runs(1)
    last = runs.filter(run=latest.run).row(0, named=True)
    games, size = load(stored_size)
    state = (ENDED_BADLY | {"running": "is running"}).get(last["status"], last["status"])
    took = f" in {duration(last['seconds'])}" * bool(last["seconds"])
    headline(
        f"Run {last['run']} {state}.",
        f"It played {counted(last['games_played'] or 0, 'game')}{took}. The store has "
        f"{counted(games, 'game')}, in {decimal(size)}.",
    )


def draw_runs(runs: pl.DataFrame, part: str) -> None:
    by_run = RowGames(["run"], games_of_run)
    plots = dict(zip(_PARTS, ANALYSES["run_history"].plots(runs), strict=False))
    figure(part, plots[part], runs, by_run)
    columns: dict[str, Column | None] = dict.fromkeys(_ONLY_IN_CHARTS)
    columns |= {
        "status": Column(lambda row: row["status"] + f": {row['error']}" * bool(row["error"])),
        "what it played": Column(what_it_played),
        "study": None,
    }
    analysis_table("run_history", runs, by_run, columns)


st.header("What has been played?", anchor=False)
if (runs := load(run_details)).is_empty():
    part = "estimates"
else:
    draw_headline(runs)
    part = choose_part(_PARTS)
    if part != "estimates":
        draw_runs(runs, part)
pairings = pairings_or_stop()
if part == "estimates":
    stages = load(convergence, *choose_pairing(pairings))
    analysis_figure("convergence", "convergence", stages, RowGames(["games"], games_so_far))
