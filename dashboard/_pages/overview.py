"""The main findings, and the ladder from random play to the winnable range."""

import polars as pl
import streamlit as st

from dashboard._widgets import (
    Behind,
    figure,
    follow_the_store,
    load,
    pairings_or_stop,
    plain,
    rule_sets_of,
    wins,
)
from pipeline._analyses import win_rates, winnability
from pipeline._presentation import Headline, game_name, headlines, ladder_plot

_LADDERS = 8
_EVIDENCE = {
    "winnability": ("strategies", "Strategies"),
    "win_rates": ("strategies", "Strategies"),
    "causes": ("dead_ends", "Dead ends"),
    "option_effects": ("rules", "Rule options"),
}


def draw_headline(headline: Headline) -> None:
    page, title = _EVIDENCE[headline.analysis]
    address = {"rules": headline.rules}
    if page != "strategies" and headline.strategy:
        address["strategy"] = headline.strategy
    with st.container(border=True, height="stretch", gap="xsmall"):
        st.markdown(f"#### {plain(headline.figure)}")
        st.markdown(plain(headline.sentence))
        st.page_link(f"_pages/{page}.py", label=f":small[{title} →]", query_params=address)


def draw_ladder(rates: pl.DataFrame, ranges: pl.DataFrame) -> None:
    plot = ladder_plot(rates.to_dicts(), ranges.to_dicts())
    figure(f"ladder-{rates['rules'][0]}", plot, rates, Behind(["strategy"], wins))


st.header("What do the games say?", anchor=False)
rule_sets = rule_sets_of(pairings_or_stop())
rates, ranges, findings = load(win_rates), load(winnability), load(headlines)
st.caption(
    f"From {rates['games'].sum():,} games under {len(rule_sets):,} rule sets. Lines are 95% "
    "intervals. Select a row of any chart to list its games, and a game to replay it."
)
for rules in dict.fromkeys(headline.rules for headline in findings):
    st.subheader(plain(game_name(rules)), anchor=False)
    about = [headline for headline in findings if headline.rules == rules]
    for column, headline in zip(st.columns(4), about, strict=False):
        with column:
            draw_headline(headline)

players = dict(rates.group_by("rules").len().iter_rows())
ladders = sorted(rule_sets, key=lambda rules: -min(players[rules], 3))[:_LADDERS]
for index, rules in enumerate(ladders):
    if index % 2 == 0:
        pair = st.columns(2)
    with pair[index % 2]:
        draw_ladder(rates.filter(rules=rules), ranges.filter(rules=rules))
if len(rule_sets) > _LADDERS:
    st.page_link("_pages/strategies.py", label="The other rule sets are under Strategies →")
follow_the_store()
