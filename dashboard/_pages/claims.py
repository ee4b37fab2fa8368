"""Each piece of advice, with its verdict and evidence."""

import polars as pl
import streamlit as st

from dashboard._address import asked, go, sides_or_stop
from dashboard._charts.parts import with_fields
from dashboard._charts.rows import change_dots
from dashboard._data import load
from dashboard._figure import Behind, Listing, Row, download, figure, list_games
from dashboard._text import game_name, plain
from pipeline import claims
from pipeline._analyses.cells import claim_effect
from pipeline._colours import strategy_colour
from sim._built_ins import BUILT_INS

_TIPS = list(BUILT_INS["tips"].parameters)
_BADGES = {
    "supported": ":green-badge[:material/check: supported]",
    "contradicted": ":red-badge[:material/close: contradicted]",
    "not settled": ":gray-badge[:material/question_mark: not settled]",
}


def evidence(row: Row) -> Listing:
    links = {"tapping": {"versus": "tips"}, "robie_skill": {"versus": "greedy"}}
    links |= {tip: {"versus": f"tips+{tip}=false"} for tip in _TIPS}
    link = links.get(row["topic"], {"postmortem": "1"} if row["topic"] == "lost_early" else {})
    heading = "Deals that speak for it"
    return Listing(heading, row["rules"], row["strategy"], {"seeds": row["seeds"]}, link)


def draw_tips(rules: str, tips: pl.DataFrame) -> None:
    rows = with_fields(
        [{"effect": claim_effect(row), "deals": f"{row['count']:,}"} for row in tips.to_dicts()],
        label=[tip.replace("_", " ") for tip in tips["topic"]],
        value=list(100 * tips["effect"]),
        low=list(100 * tips["low"]),
        high=list(100 * tips["high"]),
        text=list(tips["verdict"]),
        colour=[strategy_colour("tips")] * len(tips),
    )
    chart = change_dots(rows, "Gain in win rate from heeding it, in points")
    question = f"Which tips pay in {game_name(rules)}?"
    figure(f"tips-{rules}", question, tips, chart, Behind(["topic"], evidence))


def draw_test(row: Row) -> None:
    key = "|".join(("claim", row["topic"], row["rules"], row["strategy"]))
    more = f" About {row['more_needed']:,} more would settle it." if row["more_needed"] else ""
    effect = (
        f"{claim_effect(row)}, from {row['count']:,} deals.{more}"
        if row["count"]
        else "No games yet."
    )
    subject = row["strategy"] if row["topic"] == "robie_half" else game_name(row["rules"])
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f"{_BADGES[row['verdict']]} {plain(subject)}: {plain(effect)}  \n"
            f":small[:gray[Test: {plain(row['test'])}]]",
            width="stretch",
        )
        if row["seeds"]:
            st.button("Games", key=key, on_click=go, kwargs={"pick": key}, type="tertiary")
    if not row["count"]:
        st.code(row["command"], language="shell", wrap_lines=True)
    if asked("pick") == key and row["count"]:
        list_games(evidence(row))


def draw_cards(table: pl.DataFrame) -> None:
    columns, heights = st.columns(2), [0, 0]
    for tests in table.partition_by("topic"):
        shorter = heights.index(min(heights))
        heights[shorter] += 1 + len(tests)
        with columns[shorter].container(border=True, gap="xsmall"):
            st.markdown(f"**{plain(tests['claim'][0])}**")
            for row in tests.iter_rows(named=True):
                draw_test(row)


st.header("Which advice is true?", anchor=False)
sides_or_stop()
table = load(claims)
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(
        f"The intervals are widened so that all {len(table)} hold at once 95% of the time.",
        width="stretch",
    )
    download("claims", table.columns, table.iter_rows)
tips = table.filter(pl.col("topic").is_in(_TIPS))
tested = tips.filter(pl.col("count") > 0).partition_by("rules")
for column, part in zip(st.columns(2), tested, strict=False):
    with column:
        draw_tips(part["rules"][0], part)
st.subheader("Sayings", anchor=False)
draw_cards(table.filter(~pl.col("topic").is_in(_TIPS)))
st.subheader("Tips", anchor=False)
draw_cards(tips)
