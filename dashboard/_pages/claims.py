"""Each piece of advice, with its verdict and evidence."""

import polars as pl
import streamlit as st

from dashboard._widgets import (
    Behind,
    Listing,
    analysis_figure,
    download,
    list_games,
    load,
    navigate,
    pairings_or_stop,
    plain,
    query_param,
)
from pipeline._analyses import claims
from pipeline._presentation import Row, claim_effect, game_name
from sim._strategies import BUILT_INS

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
            st.button("Games", key=key, on_click=navigate, kwargs={"pick": key}, type="tertiary")
    if not row["count"]:
        st.code(row["command"], language="shell", wrap_lines=True)
    if query_param("pick") == key and row["count"]:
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
pairings_or_stop()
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
        analysis_figure(f"tips-{part['rules'][0]}", "claims", part, Behind(["topic"], evidence))
st.subheader("Sayings", anchor=False)
draw_cards(table.filter(~pl.col("topic").is_in(_TIPS)))
st.subheader("Tips", anchor=False)
draw_cards(tips)
