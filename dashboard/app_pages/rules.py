"""What each rule option is worth."""

import re
from itertools import islice

import polars as pl
import streamlit as st

from dashboard.widgets.address import change_filter, hold_widget, query_param
from dashboard.widgets.data import load, stored_strategy_name
from dashboard.widgets.figures import (
    RowGames,
    analysis_figure,
    analysis_table,
    cause_mix_figure,
    figure,
)
from dashboard.widgets.game_lists import (
    Listing,
    Selection,
    only_one_won,
    pairing_of,
    row_game_name,
    wins_and_losses,
    written_link,
)
from dashboard.widgets.menus import (
    choose_pairing,
    choose_part,
    choose_titled,
    chosen_name,
    pairings_or_stop,
)
from dashboard.widgets.refining import say_what_is_lacking
from dashboard.widgets.text import plain
from pipeline.analyses.options import (
    changes,
    find_rules,
    option_effects,
    option_grid,
    option_levels,
    option_pairs,
)
from pipeline.analyses.queries import BASE_GAMES, Pairing, solvers
from pipeline.analyses.rates import win_rates
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import Column, Row, rate_of
from pipeline.presentation.charts.options import has_level, lacks_levels, variant_label
from pipeline.presentation.names import describe_changes, describe_option
from pipeline.presentation.registry import ANALYSES
from pipeline.wording import player_name
from sim import Rules
from sim.strategies.registry import FAIR_LEVELS, LEVELS

_PARTS = {
    "options": "Each option",
    "levels": "Beginner to perfect",
    "grid": "Two at once",
    "finder": "Find rules",
}
_ORDERS = {"option": "Sort by option", "effect": "Sort by effect"}
_MOST_CHANGES = 2  # of a rule set that the finder counts as a variant of the base game


def changed_results(row: Row) -> Selection:
    """The deals whose result an option changed, to be replayed beside the base game."""
    if row["rules"] == row["base"]:
        return wins_and_losses(row)
    headings = "Won only with the change", "Won only without it"
    base = Pairing(row["base"], row["strategy"])
    listings = only_one_won(pairing_of(row), base, headings, written_link(row))
    return Selection(f"{row_game_name(row)}. {meaning_of(row)}", listings)


def games_by_level(row: Row) -> Selection:
    link = written_link(row)
    listings = [
        Listing(
            f"Won by {name} play",
            Pairing(row["rules"], row[f"{name}_strategy"]),
            {"won": True},
            link,
        )
        for name in FAIR_LEVELS
        if has_level(name, row)
    ]
    solved = (p for p in pairings if p.rules == row["rules"] and p.strategy in load(solvers))
    listings += [
        Listing("Proved winnable", solver, {"verdict": "winnable"}, link)
        for solver in islice(solved, 1)
    ]
    return Selection(row_game_name(row), listings)


def draw_effects(pairing: Pairing, order: str) -> None:
    effects = load(option_effects, *pairing)
    if effects.is_empty():
        lack = (
            f"{player_name(pairing.strategy)} has played no variant of this game on the same deals."
        )
        say_what_is_lacking(lack, Needs.VARIANTS, *pairing)
        return
    if order == "effect":
        effects = effects.sort("change", descending=True, maintain_order=True)
    [plot] = ANALYSES["option_effects"].plots(effects)
    left, right = st.columns([8, 7])
    with left:
        figure("effects", plot, effects, RowGames(["rules"], changed_results))
    with right:
        cause_mix_figure(pairing, [mark["label"] for mark in plot.marks])
    columns: dict[str, Column | None] = dict.fromkeys(
        (
            "game",
            "strategy",
            "settled",
            "winnable before",
            "change in cards home",
            "seeds newly won",
        )
    )
    columns |= {
        "with": Column(variant_label),
        "win rate": Column(lambda row: rate_of(row["win_rate"], row["deals"]), "win_rate"),
        "before": Column(lambda row: rate_of(row["base_rate"], row["deals"]), "base_rate"),
        "meaning": Column(describe_option),
    }
    games = RowGames(["rules"], changed_results)
    analysis_table("option_effects", effects, games, columns, "What does each option mean?")


def draw_levels(base: str, order: str) -> None:
    levels = load(option_levels, base)
    if order == "effect":
        levels = levels.sort(
            "strong_win_rate", descending=True, nulls_last=True, maintain_order=True
        )
    rows = levels.to_dicts()
    shown = [any(has_level(name, row) for name in LEVELS) for row in rows]
    levels = levels.filter(pl.Series(shown, dtype=pl.Boolean))
    games = RowGames(["rules"], games_by_level)
    analysis_figure("levels", "option_levels", levels, games)
    if lacks_levels(rows):
        lack = "Not every level has played every variant of this game."
        say_what_is_lacking(lack, Needs.LEVELS, base)
    if levels.is_empty():
        return
    analysis_table("option_levels", levels, games, {"game": None}, "The same figures as a table")


def draw_grid(pairing: Pairing) -> None:
    pairs = {",".join(pair): " and ".join(pair) for pair in load(option_pairs, *pairing)}
    if not pairs:
        lack = (
            f"{player_name(pairing.strategy)} has played no rule set that changes two options of "
            "this game."
        )
        say_what_is_lacking(lack, Needs.GRID, *pairing)
        return
    down, across = choose_titled("Options", "grid", pairs).split(",")
    options = Rules.parse(pairing.rules).family.options
    st.caption(
        plain(" ".join(f"{name} means: {options[name].meaning}." for name in (down, across)))
    )
    grid = load(option_grid, *pairing, down, across)
    if grid.is_empty():
        lack = "These rule sets share no deals with the base game."
        say_what_is_lacking(lack, Needs.GAMES, *pairing)
        return
    analysis_figure("grid", "option_grid", grid, RowGames(["rules"], changed_results))


def draw_finder(pairing: Pairing) -> None:
    ends = re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", query_param("target") or "")
    low, high = sorted(min(int(end), 100) for end in ends.groups()) if ends else (30, 40)
    left, right = st.columns([3, 2], gap="large")
    left.slider(
        "Target win rate",
        0,
        100,
        format="%d%%",
        key="target",
        on_change=hold_widget(
            "target", (low, high), lambda to: change_filter(target=f"{to[0]}-{to[1]}")
        ),
    )
    base, player = pairing
    with right:
        scopes = {"variants": f"{chosen_name(base)} and its variants", "all": "Every rule set"}
        everywhere = choose_titled("Look among", "among", scopes) == "all"
    found = load(find_rules, low / 100, high / 100, player)
    if not everywhere:
        near = [rules for rules in found["rules"] if len(changes(base, rules)) <= _MOST_CHANGES]
        found = found.filter(pl.col("rules").is_in(near)).with_columns(base=pl.lit(base))
    if found.is_empty():
        lack = f"None of these rule sets gives {player} a win rate from {low}% to {high}%."
        say_what_is_lacking(lack, Needs.VARIANTS, base, player)
        return
    columns = {
        "rules": Column(row_game_name),
        "strategy": None,
        "level": None,
        "meaning": Column(meaning_of),
    }
    title = (
        f"Which rule sets give {stored_strategy_name(player)} a win rate from {low}% to {high}%?"
    )
    analysis_table("find_rules", found, RowGames(["rules"], wins_and_losses), columns, title)


def meaning_of(row: Row) -> str:
    first_of_family = Rules.parse(row["rules"]).family.best_known[0]
    return describe_changes(row.get("base") or first_of_family, row["rules"])


def main_player_of_variants() -> str:
    """The strategy with the most games of rule sets other than the main games."""
    variants = load(win_rates).filter(~pl.col("rules").is_in(BASE_GAMES))
    totals = variants.group_by("strategy").agg(pl.sum("games")).sort("games", "strategy")
    return totals["strategy"][-1] if len(totals) else ""


st.header("What is each rule option worth?", anchor=False)
pairings = pairings_or_stop()
pairing = choose_pairing(pairings, "Base game", first=main_player_of_variants())
tabs, sorting = st.columns([3, 1], vertical_alignment="center")
with tabs:
    part = choose_part(_PARTS)
if part == "grid":
    with st.columns([2, 1])[0]:
        draw_grid(pairing)
elif part == "finder":
    draw_finder(pairing)
else:
    with sorting:
        order = choose_titled("Order", "order", _ORDERS, label_visibility="collapsed")
    if part == "levels":
        draw_levels(pairing.rules, order)
    else:
        draw_effects(pairing, order)
