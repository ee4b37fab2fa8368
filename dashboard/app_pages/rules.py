"""What each rule option is worth."""

import polars as pl
import streamlit as st

from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table, figure
from dashboard.widgets.game_lists import (
    Selection,
    deals_by_verdict,
    losses_by_cause,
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
    menu_row,
    pairings_or_stop,
)
from dashboard.widgets.refining import say_what_is_lacking
from dashboard.widgets.text import headline
from pipeline.analyses.losses import causes
from pipeline.analyses.options import (
    cause_shifts,
    option_effects,
    option_grid,
    option_levels,
    option_pairs,
)
from pipeline.analyses.queries import BASE_GAMES, Pairing
from pipeline.analyses.rates import win_rates
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import Column, Row, is_rough, points
from pipeline.presentation.charts.options import (
    BASE_GAME,
    cause_mix_plots,
    has_level,
    lacks_levels,
    variant_label,
)
from pipeline.presentation.names import describe_changes, describe_option
from pipeline.presentation.registry import ANALYSES
from pipeline.wording import as_person, player_name
from sim.strategies.registry import LEVELS

_PARTS = {
    "options": "Each option",
    "levels": "Beginner to perfect",
    "causes": "Why games are lost",
    "grid": "Two at once",
}
_ORDERS = {"effect": "Sort by win rate", "option": "Sort by option"}


def changed_results(row: Row) -> Selection:
    """The deals whose result an option changed, to be replayed beside the base game."""
    if row["rules"] == row["base"]:
        return wins_and_losses(row)
    headings = "Won only with the change", "Won only without it"
    base = Pairing(row["base"], row["strategy"])
    listings = only_one_won(pairing_of(row), base, headings, written_link(row))
    meaning = describe_changes(row["base"], row["rules"])
    return Selection(f"{row_game_name(row)}. {meaning}", listings)


def games_of_level(row: Row) -> Selection:
    if row["level"] == "perfect":
        return deals_by_verdict(row)
    return wins_and_losses({**row, "strategy": row[f"{row['level']}_strategy"]})


def draw_headline(effects: pl.DataFrame) -> None:
    for row in effects.filter("settled").sort(pl.col("change").abs()).tail(1).to_dicts():
        size = points(abs(row["change"]), row["change_low"], row["change_high"])[0].lstrip("+")
        games = f"{size} {'more' if row['change'] > 0 else 'fewer'} games"
        headline(
            variant_label(row),
            f"matters most: {as_person(row['strategy'])} wins {games} in 100. "
            + describe_option(row),
            is_rough(row["change_low"], row["change_high"]),
        )


def draw_effects(effects: pl.DataFrame) -> None:
    games = RowGames(["rules"], changed_results)
    analysis_figure("effects", "option_effects", effects, games)
    repeated = "game", "strategy", "settled", "winnable before", "change in cards home"
    columns: dict[str, Column | None] = dict.fromkeys((*repeated, "seeds newly won"))
    columns |= {"with": Column(variant_label), "meaning": Column(describe_option)}
    title = "What does each option mean, and how many deals can be won with it?"
    analysis_table("option_effects", effects, games, columns, title, is_folded=True)


def draw_causes(pairing: Pairing, effects: pl.DataFrame) -> None:
    parts = [load(causes, *pairing), load(cause_shifts, *pairing)]
    frame = pl.concat(parts, how="diagonal_relaxed")
    labels = [BASE_GAME, *map(variant_label, effects.to_dicts())]
    for plot in cause_mix_plots(frame.to_dicts(), labels):
        figure("cause-mix", plot, frame, RowGames(("rules", "cause"), losses_by_cause))


def draw_levels(base: str) -> None:
    levels = load(option_levels, base)
    rows = levels.to_dicts()
    played = [level for level in LEVELS if any(has_level(level, row) for row in rows)]
    orders = {"option": "Sort by option"} | {name: f"Sort by {name} play" for name in played}
    with tabs:
        order = choose_titled("Order", "order", orders, label_visibility="collapsed")
    shown = [n for n, row in enumerate(rows) if any(has_level(name, row) for name in LEVELS)]
    if order in played:
        figure_of = ANALYSES["option_levels"].columns[order].sort_key
        shown.sort(key=lambda n: 1 if (rate := figure_of(rows[n])) is None else -rate)
    games = RowGames(["rules", "level"], games_of_level)
    analysis_figure("levels", "option_levels", levels[shown], games)
    if lacks_levels(rows):
        lack = "Not every level has played every variant of this game."
        say_what_is_lacking(lack, Needs.LEVELS, base)


def draw_grid(pairing: Pairing) -> None:
    pairs = {",".join(pair): " and ".join(pair) for pair in load(option_pairs, *pairing)}
    if not pairs:
        lack = (
            f"{player_name(pairing.strategy)} has played no rule set that changes two options of "
            "this game."
        )
        say_what_is_lacking(lack, Needs.GRID, *pairing)
        return
    with tabs:
        down, across = choose_titled("Options", "grid", pairs, label_visibility="collapsed").split(
            ","
        )
    grid = load(option_grid, *pairing, down, across)
    if grid.is_empty():
        lack = "These rule sets share no deals with the base game."
        say_what_is_lacking(lack, Needs.GAMES, *pairing)
        return
    analysis_figure("grid", "option_grid", grid, RowGames(["rules"], changed_results))


def main_player_of_variants() -> str:
    """The strategy with the most games of rule sets other than the base games."""
    variants = load(win_rates).filter(~pl.col("rules").is_in(BASE_GAMES))
    totals = variants.group_by("strategy").agg(pl.sum("games")).sort("games", "strategy")
    return totals["strategy"][-1] if len(totals) else ""


st.header("What is each rule option worth?", anchor=False)
pairings = pairings_or_stop()
pairing = choose_pairing(pairings, "Base game", first=main_player_of_variants())
effects = load(option_effects, *pairing)
draw_headline(effects)
with (tabs := menu_row("menus-parts")):
    part = choose_part(_PARTS)
if part == "grid":
    draw_grid(pairing)
elif part == "levels":
    draw_levels(pairing.rules)
elif effects.is_empty():
    lack = f"{player_name(pairing.strategy)} has played no variant of this game on the same deals."
    say_what_is_lacking(lack, Needs.VARIANTS, *pairing)
else:
    with tabs:
        if choose_titled("Order", "order", _ORDERS, label_visibility="collapsed") == "effect":
            effects = effects.sort("change", descending=True, maintain_order=True)
    if part == "causes":
        draw_causes(pairing, effects)
    else:
        draw_effects(effects)
