"""What each rule option is worth."""

import re

import polars as pl
import streamlit as st

from dashboard._address import (
    asked,
    choose,
    choose_part,
    choose_side,
    choose_strategy,
    go,
    sides_or_stop,
)
from dashboard._charts.parts import tips_of, with_fields
from dashboard._charts.plots import heat_map
from dashboard._charts.rows import change_dots
from dashboard._data import load
from dashboard._figure import Behind, Listing, Row, figure, table, wins
from dashboard._shared_figures import cause_mix_figure, variant_labels
from dashboard._text import game_name, what_to_run
from pipeline import cause_shifts, causes, find_rules, option_effects, option_grid
from pipeline._analyses.cells import rate_and_winnable
from pipeline._analyses.options import option_pairs
from pipeline._analyses.sides import Side
from pipeline._analyses.supply import supplying
from pipeline._analyses.variants import value_order
from pipeline._colours import strategy_colour
from pipeline._percent import percent


def turned(row: Row) -> Listing:
    """Deals that the option turned, to be replayed beside the base game."""
    gained = row["change"] >= 0
    seeds = row["gained_seeds" if gained else "lost_seeds"]
    if row["rules"] == row["base"]:
        return Listing("Wins of the base game", row["rules"], row["strategy"], {"won": True})
    heading = f"Deals that are {'won' if gained else 'lost'} only under {row['rules']}"
    link = {"versus_rules": row["base"]}
    return Listing(heading, row["rules"], row["strategy"], {"seeds": seeds}, link)


def draw_effects(side: Side, effects: pl.DataFrame) -> None:
    labels, base_label = variant_labels(effects), "the base game"
    rows = with_fields(
        tips_of("option_effects", effects),
        label=labels,
        value=list(100 * effects["change"]),
        low=list(100 * effects["change_low"]),
        high=list(100 * effects["change_high"]),
        text=list(map(rate_and_winnable, effects.iter_rows(named=True))),
        colour=[strategy_colour(side.strategy)] * len(effects),
    )
    chart = change_dots(rows, "Change in win rate, in points")
    chart.spec["encoding"]["y"]["scale"]["domain"].insert(0, base_label)  # to line up with the mix
    left, right = st.columns(2)
    with left:
        question = f"How does each option change the win rate of {game_name(side.rules)}?"
        note = (
            "Against the base game on the same deals. The figure is the win rate with the option."
        )
        solved = effects["solved_deals"].sum() > 0
        if solved:
            note += (
                " Winnable is a 95% interval for the deals that can be won with all cards known."
            )
        figure("effects", question, effects, chart, Behind(["rules"], turned), note)
        if not solved:
            lack = "The solver has not yet said how many deals each option leaves winnable."
            what_to_run(lack, load(supplying, "with_winnable_shares", side.rules))
    with right:
        cause_mix_figure(load(cause_shifts, *side), load(causes, *side), [base_label, *labels])


def draw_grid(side: Side) -> None:
    pairs = [",".join(pair) for pair in load(option_pairs, *side)]
    if not pairs:
        command = load(supplying, "option_grid", *side)
        what_to_run("No games change two options at once.", command)
        return
    pair = choose("Options", "grid", pairs, asked("grid"), lambda key: key.replace(",", " and "))
    down, across = pair.split(",")
    grid = load(option_grid, *side, down, across)
    if grid.is_empty():
        what_to_run("The grid shares no deals with its base.", load(supplying, "win_rates", *side))
        return
    rows = with_fields(
        tips_of("option_grid", grid),
        x=list(grid["column_value"]),
        y=list(grid["row_value"]),
        value=list(grid["win_rate"]),
        text=list(map(percent, grid["win_rate"])),
    )
    orders = [
        sorted(grid[axis], key=lambda text: value_order(int(text) if text.isdigit() else text))
        for axis in ("column_value", "row_value")
    ]
    chart = heat_map(rows, across, down, orders)
    note = "Win rates. Point at a cell for its interval, and for what the two add beyond their sum."
    figure(
        "grid", "How do two options work together?", grid, chart, Behind(["rules"], turned), note
    )


def draw_finder(side: Side, strategies: list[str]) -> None:
    ends = re.fullmatch(r"(\d{1,3})-(\d{1,3})", asked("target") or "")
    low, high = sorted(min(int(end), 100) for end in ends.groups()) if ends else (30, 40)
    st.session_state["target"] = low, high
    left, right = st.columns([3, 2])
    left.slider(
        "Target win rate",
        0,
        100,
        format="%d%%",
        key="target",
        on_change=lambda: go(target="{}-{}".format(*st.session_state["target"])),
    )
    with right:
        options = list(dict.fromkeys([side.strategy, *strategies]))
        player = choose_strategy(options, "For the player", "player")
    found = load(find_rules, low / 100, high / 100, player)
    if found.is_empty():
        command = load(supplying, "find_rules", None, player)
        what_to_run(f"No stored rule set gives {player} {low} to {high}%.", command)
    else:
        table("find_rules", found, Behind(["rules"], wins), without=["strategy"])


st.header("What is each rule option worth?", anchor=False)
sides = sides_or_stop()
side = choose_side(sides, "Base game", usual="tips")  # quick, so it has most deals of each variant
part = choose_part({"options": "Each option", "grid": "Two at once", "finder": "Find rules"})
if part == "grid":
    with st.columns([2, 1])[0]:
        draw_grid(side)
elif part == "finder":
    draw_finder(side, sorted({strategy for _, strategy in sides}))
elif (effects := load(option_effects, *side)).is_empty():
    lack = f"{side.strategy} has played no variant of {side.rules} on the same deals."
    what_to_run(lack, load(supplying, "option_effects", *side))
else:
    draw_effects(side, effects)
