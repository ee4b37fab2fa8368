"""The main findings, and the ladder from random play to the winnable range."""

import polars as pl
import streamlit as st

from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, figure
from dashboard.widgets.game_lists import Listing, Selection, wins_and_losses
from dashboard.widgets.menus import pairings_or_stop, rule_sets_of
from dashboard.widgets.text import STILL_COUNTING, about_strategies, plain
from pipeline.analyses.queries import BASE_GAMES, Pairing, solvers
from pipeline.analyses.rates import win_rates, winnability
from pipeline.presentation.cells import Row
from pipeline.presentation.charts.rates import ladder_plot
from pipeline.presentation.findings import Headline, headlines
from pipeline.presentation.names import describe_rules, game_name
from pipeline.wording import counted
from sim.strategies.registry import BUILT_INS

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
        st.markdown(f"{plain(headline.sentence)} {STILL_COUNTING * headline.is_rough}")
        st.page_link(f"app_pages/{page}.py", label=f":small[{title} →]", query_params=address)


def draw_ladder(rates: pl.DataFrame, ranges: pl.DataFrame) -> None:
    rules = rates["rules"][0]
    solved_by = rates.filter(pl.col("strategy").is_in(load(solvers))).sort("games", "wins")[
        "strategy"
    ]

    def games(row: Row) -> Selection:
        if "strategy" in row:
            return wins_and_losses(row)
        verdicts = {
            "winnable": "Proved winnable",
            "unwinnable": "Proved unwinnable",
            "unknown": "Unknown",
        }
        solver = Pairing(rules, solved_by[-1])
        listings = [Listing(text, solver, {"verdict": key}) for key, text in verdicts.items()]
        return Selection(f"The solver's verdicts on {game_name(rules)}", listings)

    plot = ladder_plot(rates.to_dicts(), ranges.to_dicts())
    if rules not in BASE_GAMES:  # which are described above
        plot = plot._replace(note=f"{describe_rules(rules)} {plot.note}")
    frame = pl.concat([ranges, rates], how="diagonal")
    figure(f"ladder-{rules}", plot, frame, RowGames(["strategy"], games))


st.header("What do the games say?", anchor=False)
rule_sets = rule_sets_of(pairings_or_stop())
rates, ranges, findings = load(win_rates), load(winnability), load(headlines)
st.markdown(
    f"Computer players have played {counted(int(rates['games'].sum()), 'game')} of solitaire under "
    f"{counted(len(rule_sets), 'rule set')}. Click a row of any chart to list its games. "
    "Then click a game to replay it."
)
for rules in dict.fromkeys(headline.rules for headline in findings):
    st.subheader(plain(game_name(rules)), anchor=False)
    st.caption(plain(describe_rules(rules)))
    about = [headline for headline in findings if headline.rules == rules]
    for column, headline in zip(st.columns(4), about, strict=False):
        with column:
            draw_headline(headline)

st.subheader("The players", anchor=False)
names = dict.fromkeys(label.partition("+")[0] for label in rates.sort("win_rate")["strategy"])
order = sorted(names, key=lambda name: [*BUILT_INS, name].index(name))
st.caption(about_strategies(order))
st.caption(
    "A name like planner+effort=3 is that player with one setting changed. In the charts, the line "
    "through a dot is its 95% interval: the range in which the true rate very probably lies."
)
players = dict(rates.group_by("rules").len().iter_rows())
ladders = sorted(rule_sets, key=lambda rules: -min(players[rules], 4))[:_LADDERS]
for index, rules in enumerate(ladders):
    if index % 2 == 0:
        pair = st.columns(2)
    with pair[index % 2]:
        draw_ladder(rates.filter(rules=rules), ranges.filter(rules=rules))
if len(rule_sets) > _LADDERS:
    st.page_link("app_pages/strategies.py", label="The other rule sets are under Strategies →")
