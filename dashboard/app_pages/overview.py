"""One game's main findings, and its ladder from random play to the winnable share."""

import polars as pl
import streamlit as st

from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, figure
from dashboard.widgets.game_lists import Selection, deals_by_verdict, wins_and_losses
from dashboard.widgets.menus import choose_rules, menu_row, pairings_or_stop, rule_sets_of
from dashboard.widgets.text import STILL_COUNTING, about_strategies, headline, plain
from pipeline.analyses.rates import win_rates, winnability
from pipeline.presentation.cells import Row
from pipeline.presentation.charts.rates import ladder_plot
from pipeline.presentation.findings import Headline, headlines
from pipeline.presentation.names import game_name
from pipeline.wording import counted
from sim import Rules
from sim.rules import rules_in_words

_EVIDENCE = {
    "win_rates": ("strategies", "Strategies"),
    "causes": ("dead_ends", "Dead ends"),
    "option_effects": ("rules", "Rule options"),
}


def draw_finding(finding: Headline) -> None:
    page, title = _EVIDENCE[finding.analysis]
    address = {"rules": finding.rules}
    if page != "strategies" and finding.strategy:
        address["strategy"] = finding.strategy
    with st.container(border=True, height="stretch", gap="xsmall"):
        st.markdown(f"#### {plain(finding.figure)}")
        st.markdown(f"{plain(finding.sentence)} {STILL_COUNTING * finding.is_rough}")
        st.page_link(f"app_pages/{page}.py", label=f":small[{title} →]", query_params=address)


def games(row: Row) -> Selection:
    return wins_and_losses(row) if "strategy" in row else deals_by_verdict(row)


st.header("How often can it be won?", anchor=False)
pairings = pairings_or_stop()
with menu_row():
    rules = choose_rules(pairings, "Game")
rates, ranges, findings = load(win_rates, rules), load(winnability, rules), load(headlines, rules)
for first in findings[:1]:
    headline(first.figure, first.sentence, first.is_rough)
ladder = ladder_plot(rates.to_dicts(), ranges.to_dicts())
note = f"The line through a dot is its 95% interval, where the true rate probably is. {ladder.note}"
frame = pl.concat([ranges, rates], how="diagonal")
figure("ladder", ladder._replace(note=note), frame, RowGames(["strategy"], games))
for column, finding in zip(st.columns(3), findings[1:], strict=False):
    with column:
        draw_finding(finding)
st.expander(plain(f"How is {game_name(rules)} played?")).markdown(
    plain(rules_in_words(Rules.parse(rules)))
)
players = (mark["source"]["strategy"] for mark in ladder.marks if "strategy" in mark["source"])
st.expander("Who are the players?").markdown(about_strategies(players))
st.caption(
    f"Computer players have played {counted(int(load(win_rates)['games'].sum()), 'game')} of "
    f"solitaire here, under {counted(len(rule_sets_of(pairings)), 'rule set')}."
)
