"""What each rule option is worth."""

import re

import polars as pl
import streamlit as st

from dashboard._widgets import (
    Behind,
    Listing,
    analysis_figure,
    cause_mix_figure,
    choose,
    choose_pairing,
    choose_part,
    choose_strategy,
    figure,
    load,
    navigate,
    pairings_or_stop,
    query_param,
    table,
    what_to_run,
    wins,
)
from pipeline._analyses import (
    Pairing,
    cause_shifts,
    causes,
    find_rules,
    option_effects,
    option_grid,
    option_pairs,
)
from pipeline._presentation import ANALYSES, Needs, Row, suggested_command


def turned(row: Row) -> Listing:
    """Deals that the option turned, to be replayed beside the base game."""
    if row["rules"] == row["base"]:
        return Listing("Wins of the base game", row["rules"], row["strategy"], {"won": True})
    gained = row["change"] >= 0
    seeds = row["gained_seeds" if gained else "lost_seeds"]
    heading = f"Deals that are {'won' if gained else 'lost'} only under {row['rules']}"
    link = {"versus_rules": row["base"]}
    return Listing(heading, row["rules"], row["strategy"], {"seeds": seeds}, link)


def draw_effects(pairing: Pairing, effects: pl.DataFrame) -> None:
    [plot] = ANALYSES["option_effects"].plots(effects)
    left, right = st.columns(2)
    with left:
        figure("effects", plot, effects, Behind(["rules"], turned))
        if not effects["solved_deals"].sum():
            lack = "The solver has not yet said how many deals each option leaves winnable."
            what_to_run(lack, load(suggested_command, Needs.VARIANT_VERDICTS, pairing.rules))
    with right:
        labels = [mark["label"] for mark in plot.marks]
        cause_mix_figure(load(cause_shifts, *pairing), load(causes, *pairing), labels)


def draw_grid(pairing: Pairing) -> None:
    pairs = [",".join(pair) for pair in load(option_pairs, *pairing)]
    if not pairs:
        command = load(suggested_command, ANALYSES["option_grid"].needs, *pairing)
        what_to_run("No games change two options at once.", command)
        return
    pair = choose(
        "Options", "grid", pairs, query_param("grid"), lambda key: key.replace(",", " and ")
    )
    down, across = pair.split(",")
    grid = load(option_grid, *pairing, down, across)
    if grid.is_empty():
        what_to_run(
            "The grid shares no deals with its base.",
            load(suggested_command, ANALYSES["win_rates"].needs, *pairing),
        )
        return
    analysis_figure("grid", "option_grid", grid, Behind(["rules"], turned))


def draw_finder(pairing: Pairing, strategies: list[str]) -> None:
    ends = re.fullmatch(r"(\d{1,3})-(\d{1,3})", query_param("target") or "")
    low, high = sorted(min(int(end), 100) for end in ends.groups()) if ends else (30, 40)
    st.session_state["target"] = low, high
    left, right = st.columns([3, 2])
    left.slider(
        "Target win rate",
        0,
        100,
        format="%d%%",
        key="target",
        on_change=lambda: navigate(target="{}-{}".format(*st.session_state["target"])),
    )
    with right:
        options = list(dict.fromkeys([pairing.strategy, *strategies]))
        player = choose_strategy(options, "For the player", "player")
    found = load(find_rules, low / 100, high / 100, player)
    if found.is_empty():
        command = load(suggested_command, ANALYSES["find_rules"].needs, None, player)
        what_to_run(f"No stored rule set gives {player} {low} to {high}%.", command)
    else:
        table("find_rules", found, Behind(["rules"], wins), without=["strategy"])


st.header("What is each rule option worth?", anchor=False)
pairings = pairings_or_stop()
pairing = choose_pairing(
    pairings, "Base game", usual="tips"
)  # quick, so it has most deals of each variant
part = choose_part({"options": "Each option", "grid": "Two at once", "finder": "Find rules"})
if part == "grid":
    with st.columns([2, 1])[0]:
        draw_grid(pairing)
elif part == "finder":
    draw_finder(pairing, sorted({strategy for _, strategy in pairings}))
elif (effects := load(option_effects, *pairing)).is_empty():
    lack = f"{pairing.strategy} has played no variant of {pairing.rules} on the same deals."
    what_to_run(lack, load(suggested_command, ANALYSES["option_effects"].needs, *pairing))
else:
    draw_effects(pairing, effects)
