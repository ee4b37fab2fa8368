"""Why games die, where, and what blocks them."""

import streamlit as st

from dashboard._widgets import (
    Behind,
    Listing,
    analysis_figure,
    by_seeds,
    cause_mix_figure,
    choose_pairing,
    choose_part,
    figure,
    load,
    lost_to,
    pairings_or_stop,
    plain,
    what_to_run,
)
from pipeline._analyses import (
    Pairing,
    blocking_ranks,
    cause_shifts,
    causes,
    dead_ends,
    fatal_moves,
    last_progress,
    loss_timing,
    postmortem_outcomes,
    trajectories,
    wanted_places,
)
from pipeline._presentation import ANALYSES, HINDSIGHT, Needs, Row, percent, suggested_command
from sim._codes import RANK_LETTERS

_AT_THE_END = {"ply": "end"}


def draw_causes(pairing: Pairing) -> None:
    mix, shifts = load(causes, *pairing), load(cause_shifts, *pairing)
    left, right = st.columns(2)
    with left:
        analysis_figure("causes", "causes", mix, Behind(["cause"], lost_to))
    with right:
        if shifts.is_empty():
            lack = f"{pairing.strategy} has lost under no variant of {pairing.rules}."
            what_to_run(lack, load(suggested_command, ANALYSES["cause_shifts"].needs, *pairing))
        else:
            cause_mix_figure(shifts, mix)


def stopped_at(row: Row) -> Listing:
    heading = f"Losses whose key card is of rank {RANK_LETTERS[row['rank'] - 1]}"
    return Listing(heading, row["rules"], row["strategy"], {"rank": row["rank"]}, _AT_THE_END)


def draw_blocks(pairing: Pairing) -> None:
    left, right = st.columns(2)
    with left:
        ranks = load(blocking_ranks, *pairing)
        analysis_figure("ranks", "blocking_ranks", ranks, Behind(["rank"], stopped_at))
    with right:
        heading = "Losses whose last {event} came with {stock} in the stock"
        behind = by_seeds("event", "stock", heading=heading, link=_AT_THE_END)
        analysis_figure("last", "last_progress", load(last_progress, *pairing), behind)
    behind = by_seeds("place", "depth", heading="Losses with such a card", link=_AT_THE_END)
    analysis_figure("places", "wanted_places", load(wanted_places, *pairing), behind)


def draw_postmortems(pairing: Pairing) -> None:
    outcomes, link = load(postmortem_outcomes, *pairing), {"postmortem": "1"}
    if outcomes.is_empty():
        command = load(suggested_command, Needs.POSTMORTEMS, *pairing)
        what_to_run("None of these games has a post-mortem.", command)
        return
    st.caption(plain(f"From post-mortems of {outcomes['games'].sum():,} losses. {HINDSIGHT}"))
    left, right = st.columns(2)
    with left:
        analysis_figure("outcomes", "postmortem_outcomes", outcomes, by_seeds("outcome", link=link))
        kinds = load(fatal_moves, *pairing)
        analysis_figure("fatal", "fatal_moves", kinds, by_seeds("kind", link=link))
    with right:
        behind = by_seeds("cards", heading="Games lost {cards} cards early or more", link=link)
        analysis_figure("timing", "loss_timing", load(loss_timing, *pairing), behind)


def draw_trajectories(pairing: Pairing) -> None:
    paths = load(trajectories, *pairing)
    if paths.is_empty():
        what_to_run(
            "No draws of these games are kept as rows.",
            load(suggested_command, ANALYSES["trajectories"].needs, *pairing),
        )
        return
    st.caption(
        f"Means after each first-pass draw, over {percent(paths['covered'][0])} of the games."
    )
    plots = ANALYSES["trajectories"].plots(paths)
    for column, name, plot in zip(st.columns(3), ("waste", "spaces", "home"), plots, strict=True):
        with column:
            figure(f"path-{name}", plot, paths, by_seeds("won", "stock"))


st.header("Why do games die?", anchor=False)
pairing = choose_pairing(pairings_or_stop())
summary = load(dead_ends, *pairing).to_dicts()
if not summary:
    what_to_run(
        f"{pairing.strategy} has lost no game of {pairing.rules}.",
        load(suggested_command, ANALYSES["causes"].needs, *pairing),
    )
    st.stop()
[row] = summary
st.markdown(
    plain(
        f"Of {row['losses']:,} losses, {percent(row['blocked'] / row['losses'])} ended with no "
        f"legal move. On average they got {row['mean_home']:.0f} cards home in "
        f"{row['mean_moves']:.0f} moves, and left {row['mean_waste']:.0f} in the waste."
    )
)
parts = {
    "causes": ("Causes", draw_causes),
    "blocks": ("What blocks them, and when", draw_blocks),
    "paths": ("Won against lost", draw_trajectories),
    "postmortems": ("Bad luck or bad play?", draw_postmortems),
}
parts[choose_part({key: title for key, (title, _) in parts.items()})][1](pairing)
