"""The post-mortems of one strategy under one rule set."""

import streamlit as st

from dashboard._charts.parts import number, percent_axis, tips_of, with_fields
from dashboard._charts.plots import bands
from dashboard._data import load
from dashboard._figure import by_seeds, figure
from dashboard._shared_figures import share_chart
from dashboard._text import plain, what_to_run
from pipeline import fatal_moves, loss_timing, postmortem_outcomes
from pipeline._analyses.sides import Side
from pipeline._analyses.supply import supplying
from pipeline._analyses.wording import HINDSIGHT, WORDINGS
from pipeline._colours import strategy_colour

_EXAMINED = {"postmortem": "1"}
_KINDS = {
    "draw": "Drawing",
    "redeal": "Redealing",
    "home": "Sending a card home",
    "take-back": "Taking a card back",
    "build": "Building",
    "space": "Filling a space",
    "stop": "Stopping too soon",
}


def draw_postmortems(side: Side) -> None:
    outcomes, kinds = load(postmortem_outcomes, *side), load(fatal_moves, *side)
    if outcomes.is_empty():
        what_to_run("None of these games has a post-mortem.", load(supplying, "fatal_moves", *side))
        return
    st.caption(plain(f"From post-mortems of {outcomes['games'].sum():,} losses. {HINDSIGHT}"))
    colour = strategy_colour(side.strategy)
    left, right = st.columns(2)
    with left:
        labels = [outcome.replace("-", " ").capitalize() for outcome in outcomes["outcome"]]
        name = "postmortem_outcomes"
        chart = share_chart(name, outcomes, labels, [colour] * len(labels), "Share of losses")
        behind = by_seeds("outcome", link=_EXAMINED)
        figure("outcomes", WORDINGS[name].question, outcomes, chart, behind)
        if not kinds.is_empty():
            labels = [_KINDS[kind] for kind in kinds["kind"]]
            title = "Share of known fatal moves"
            chart = share_chart("fatal_moves", kinds, labels, [colour] * len(labels), title)
            question, note = WORDINGS["fatal_moves"].question, WORDINGS["fatal_moves"].note
            behind = by_seeds("kind", link=_EXAMINED)
            figure("fatal", question, kinds, chart, behind, note.partition("\n")[0])
    with right:
        _draw_timing(side, colour)


def _draw_timing(side: Side, colour: str) -> None:
    timing = load(loss_timing, *side)
    rows = with_fields(
        tips_of("loss_timing", timing),
        x=list(timing["cards"]),
        series=["lost"] * len(timing),
        value=list(timing["at_least"]),
        low=list(timing["low"]),
        high=list(timing["high"]),
    )
    x = number("x", "Cards before the end", scale={"reverse": True})
    chart = bands(rows, x, percent_axis("value", "Games already lost"), {"lost": colour})
    behind = by_seeds("cards", heading="Games lost {cards} cards early or more", link=_EXAMINED)
    note = "The line counts the games proved lost. The band also allows for all the undecided ones."
    figure("timing", WORDINGS["loss_timing"].question, timing, chart, behind, note)
