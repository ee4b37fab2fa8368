"""Each piece of advice, with its verdict and the games on both sides of it."""

from typing import Any

import polars as pl
import streamlit as st

from dashboard.widgets.address import query_param, select_row
from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, analysis_figure, download
from dashboard.widgets.game_lists import (
    AT_THE_POSTMORTEM,
    Listing,
    Selection,
    only_one_won,
    pairing_of,
    show_games,
    wins_and_losses,
)
from dashboard.widgets.menus import choose_pairing, choose_part, pairings_or_stop
from dashboard.widgets.text import STILL_COUNTING, headline, plain
from pipeline.analyses.advice import SOME_FORTY_CARDS, claims
from pipeline.analyses.games import rival_filters
from pipeline.analyses.queries import Pairing
from pipeline.presentation.cells import Row, claim_finding, claim_summary
from pipeline.presentation.names import game_name
from pipeline.wording import counted, player_name
from sim.strategies.registry import BUILT_INS

_TIPS = list(BUILT_INS["tips"].parameters)
_BADGES = {
    "supported": ":green-badge[:material/check: supported]",
    "contradicted": ":orange-badge[:material/close: contradicted]",
    "no effect": ":blue-badge[no effect]",
    "too small to matter": ":blue-badge[too small to matter]",
    "not settled": STILL_COUNTING,
}


def both_sides(row: Row) -> Selection:
    """The games that speak for a claim, and those that speak against it."""
    pairing, topic = pairing_of(row), row["topic"]
    fewest = SOME_FORTY_CARDS[0]
    if row["unit"] == "difference":
        better, worse = (pairing._replace(strategy=name) for name in row["compared"])
        headings = f"For it: only {better.strategy} won", f"Against it: only {worse.strategy} won"
        listings = only_one_won(better, worse, headings)
    elif topic == "robie_skill":
        greedy, beside = pairing._replace(strategy="greedy"), {"versus": "greedy"}
        listings = [
            only_one_won(pairing, greedy, ("For it: only planner won", ""))[0],
            Listing("Against it: greedy won", pairing, rival_filters(greedy, True), beside),
            Listing(
                "Against it: both lost",
                pairing,
                {"won": False} | rival_filters(greedy, False),
                beside,
            ),
        ]
    elif topic == "lost_early":
        listings = [
            Listing(
                f"Lost {fewest} or more cards early",
                pairing,
                {"lost_at_least": fewest, "outcome": "thrown-away"},
                AT_THE_POSTMORTEM,
            ),
            Listing("Lost later than that", pairing, {"lost_less_than": fewest}, AT_THE_POSTMORTEM),
        ]
    else:
        listings = list(wins_and_losses(row).listings)
    return Selection(
        f"{row['claim']}, for {player_name(row['strategy'])} in {game_name(row['rules'])}", listings
    )


def draw_test(row: Row) -> None:
    key = "|".join(("claim", row["topic"], row["rules"], row["strategy"]))
    effect = f"{claim_finding(row)}, from {counted(row['count'], 'deal')}."
    subject = f"For {row['player']} in {game_name(row['rules'])}"
    selected = query_param("pick") == key and row["count"]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f"{_BADGES[row['verdict']]} {plain(subject)}: "
            f"{plain(effect if row['count'] else 'no games yet.')}",
            width="stretch",
        )
        if row["count"]:
            kind: Any = "primary" if selected else "secondary"
            st.button("Games", key=key, on_click=select_row, args=(key,), type=kind)
    if selected:
        show_games(both_sides(row))


def draw_cards(table: pl.DataFrame) -> None:
    columns, heights = st.columns(2), [0, 0]
    for tests in table.partition_by("topic"):
        shorter = heights.index(min(heights))
        heights[shorter] += 2 + len(tests)
        with columns[shorter].container(border=True, gap="xsmall"):
            st.markdown(f"**{plain(tests['claim'][0])}**")
            if tests["rules"].n_unique() == 1 < len(tests):
                st.markdown(plain(claim_summary(tests.to_dicts())))
            st.caption(plain(tests["test"][0]))
            for row in tests.iter_rows(named=True):
                draw_test(row)


def draw_headline(tips: pl.DataFrame) -> None:
    """From the tips as one player tested them in one game."""
    tested, helpful = tips.filter(pl.col("count") > 0), tips.filter(verdict="supported")
    if tested.is_empty():
        headline("No tip", "has been tested yet.")
        return
    first, is_one = tested.row(0, named=True), len(helpful) == 1
    sentence = f"surely help{'s' * is_one} {first['player']} in {game_name(first['rules'])}."
    for best in helpful.sort("effect").tail(1).to_dicts():
        tip = BUILT_INS["tips"].parameters[best["topic"]].meaning
        sentence += (
            f' The best is "{tip}", which adds {100 * best["effect"]:.2g} wins in 100 deals.'
        )
    is_rough = "not settled" in tested["verdict"]
    headline(f"{len(helpful)} of {counted(len(tested), 'tip')}", sentence, is_rough)


st.header("Which advice is true?", anchor=False)
pairings_or_stop()
table = load(claims)
tips = table.filter(pl.col("topic").is_in(_TIPS))
tested = [Pairing(*row) for row in tips.filter(pl.col("count") > 0).select(Pairing._fields).rows()]
pairing = choose_pairing(list(dict.fromkeys(tested)), "Game", "tips") if tested else None
chosen = tips.filter(**pairing._asdict()) if pairing else tips.clear()
draw_headline(chosen)
part = choose_part({"chart": "What each tip is worth", "tips": "Each tip", "sayings": "Sayings"})
if part == "sayings":
    draw_cards(table.filter(~pl.col("topic").is_in(_TIPS)))
elif part == "chart" and pairing:
    analysis_figure("tips", "claims", chosen, RowGames(["topic"], both_sides))
else:
    draw_cards(tips)
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    st.caption(
        "A claim counts as supported or contradicted only if its whole interval agrees with it or "
        f"disagrees with it. The 95% intervals allow for testing {len(table)} claims at once. "
        "A point is one win in a hundred deals.",
        width="stretch",
    )
    download("claims", table.columns, table.iter_rows)
