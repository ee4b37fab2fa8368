"""How often each strategy wins under each rule set."""

import polars as pl
import streamlit as st

from dashboard._charts import win_rate_chart
from dashboard._data import load
from pipeline._analyses import winnability
from pipeline._analyses.win_rates import in_words
from pipeline._store.folder import Folder

MAX_CHARTS = 12


def choose(rates: pl.DataFrame, column: str, label: str) -> pl.Expr:
    """A filter that lives in the page's address. Choosing nothing keeps everything."""
    options = rates[column].unique(maintain_order=True).to_list()
    chosen = st.multiselect(label, options, key=column, bind="query-params", placeholder="All")
    return pl.col(column).is_in(chosen or options)


def draw_charts(rates: pl.DataFrame, stretched: bool) -> None:
    rule_sets = rates.partition_by("rules")
    highest = max(rates["high"])
    for index, rows in enumerate(rule_sets[:MAX_CHARTS]):
        if index % 2 == 0:
            pair = st.columns(2)
        with pair[index % 2].container(border=True):
            st.markdown(f"**{rows['rules'][0]}**")
            st.altair_chart(win_rate_chart(rows.reverse(), stretched, highest), width="stretch")
    if len(rule_sets) > MAX_CHARTS:
        st.caption(
            f"These are the {MAX_CHARTS} most played of {len(rule_sets):,} rule sets. "
            "Choose others above; the table has them all."
        )


def draw_table(rates: pl.DataFrame) -> None:
    st.dataframe(
        rates.select("rules", "player", "games", "wins", "percent", "interval_text", "mean_home"),
        hide_index=True,
        column_config={
            "rules": "Rule set",
            "player": "Strategy",
            "games": st.column_config.NumberColumn("Games", format="localized"),
            "wins": st.column_config.NumberColumn("Wins", format="localized"),
            "percent": st.column_config.NumberColumn("Win rate", format="%.3g%%"),
            "interval_text": "95% interval",
            "mean_home": st.column_config.NumberColumn("Mean cards home", format="%.1f"),
        },
    )


def draw_winnability(ranges: pl.DataFrame) -> None:
    st.subheader("How many deals can be won?")
    st.caption(
        "With every card known. The range counts the deals that the solver could not decide as "
        "lost at one end and as won at the other."
    )
    titles = {"rules": "Rule set", "range_text": "Winnable", "interval_text": "95% interval"}
    titles |= {
        "deals": "Deals",
        "winnable": "Won",
        "unwinnable": "Proved lost",
        "unknown": "Unknown",
    }
    st.dataframe(winnability.in_words(ranges).select(*titles).rename(titles), hide_index=True)


st.title("How often does each strategy win?")
everything = load("win_rates")
if everything.is_empty():
    st.info("There are no games here yet. Play the starter study, then reload this page:")
    st.code(Folder().command("run"), language="shell")
    st.stop()

st.caption(
    f"From {everything['games'].sum():,} games. A dot is the share won, and its line is the 95% "
    "Wilson interval, which with many games is narrower than the dot."
)
left, middle, right = st.columns([3, 3, 2])
with left:
    by_rules = choose(everything, "rules", "Rule sets")
with middle:
    by_strategy = choose(everything, "strategy", "Strategies")
scale = right.radio("Scale", ["Log", "Linear"], key="scale", bind="query-params", horizontal=True)

shown = everything.filter(by_rules, by_strategy)
if shown.is_empty():
    st.info("None of those strategies has played those rule sets yet. Choose others.")
    st.stop()
worded = in_words(shown).with_columns(percent=100 * pl.col("win_rate"))
draw_charts(worded, stretched=scale == "Log")
if not (ranges := load("winnability").filter(by_rules)).is_empty():
    draw_winnability(ranges)
st.subheader("The figures")
draw_table(worded)
st.download_button("Download as CSV", shown.write_csv(), "win-rates.csv", "text/csv")
