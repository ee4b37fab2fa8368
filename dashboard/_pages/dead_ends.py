"""Why games die, where, and what blocks them."""

import polars as pl
import streamlit as st

from dashboard._address import choose_part, choose_side, sides_or_stop
from dashboard._charts.parts import (
    CAUSE_COLOURS,
    NEUTRAL,
    number,
    percent_axis,
    tips_of,
    with_fields,
)
from dashboard._charts.plots import bands, categories, columns, stacks, stock_axis
from dashboard._data import load
from dashboard._figure import Behind, Listing, Row, by_seeds, figure
from dashboard._postmortem_figures import draw_postmortems
from dashboard._shared_figures import cause_mix_figure, lost_to, share_chart, variant_labels
from dashboard._text import plain, what_to_run
from pipeline import (
    blocking_ranks,
    cause_shifts,
    causes,
    dead_ends,
    last_progress,
    trajectories,
    wanted_places,
)
from pipeline._analyses.sides import Side
from pipeline._analyses.supply import supplying
from pipeline._analyses.wording import CAUSE_NAMES, WORDINGS
from pipeline._colours import strategy_colour
from pipeline._percent import percent
from sim._codes import RANK_LETTERS

_AT_THE_END = {"ply": "end"}
_PLACES = {
    "waste": ("In the waste", "#DDCC77"),
    "under-higher": ("Under a higher card", "#88CCEE"),
    "under-lower": ("Under lower cards", "#44AA99"),
    "under-twin": ("Under its twin", "#882255"),
    "face-down": ("Face down", "#CC6677"),
    "stock": ("In the stock", "#999933"),
    "free": ("Free to play", "#BBBBBB"),
}
_MEASURES = {"waste": "Cards in the waste", "spaces": "Empty columns", "home": "Cards home"}


def draw_causes(side: Side) -> None:
    mix, shifts = load(causes, *side), load(cause_shifts, *side)
    left, right = st.columns(2)
    with left:
        names = [CAUSE_NAMES[cause] for cause in mix["cause"]]
        chart = share_chart(
            "causes", mix, names, [CAUSE_COLOURS[n] for n in names], "Share of losses"
        )
        note = WORDINGS["causes"].note
        figure(
            "causes", "Where did the key card lie?", mix, chart, Behind(["cause"], lost_to), note
        )
    with right:
        if shifts.is_empty():
            lack = f"{side.strategy} has lost under no variant of {side.rules}."
            what_to_run(lack, load(supplying, "cause_shifts", *side))
        else:
            cause_mix_figure(shifts, mix, ["the base game", *variant_labels(shifts)])


def stopped_at(row: Row) -> Listing:
    heading = f"Losses whose key card is of rank {RANK_LETTERS[row['rank'] - 1]}"
    return Listing(heading, row["rules"], row["strategy"], {"rank": row["rank"]}, _AT_THE_END)


def share_rows(analysis: str, frame: pl.DataFrame, **more: list[object]) -> list[dict[str, object]]:
    ends = {"value": list(frame["share"]), "low": list(frame["low"]), "high": list(frame["high"])}
    return with_fields(tips_of(analysis, frame), **ends, **more)


def draw_ranks(side: Side) -> None:
    ranks = load(blocking_ranks, *side)
    letters: list[object] = [RANK_LETTERS[rank - 1] for rank in ranks["rank"]]
    colours: list[object] = [strategy_colour(side.strategy)] * len(ranks)
    rows = share_rows("blocking_ranks", ranks, x=letters, colour=colours)
    chart = columns(rows, categories("x", "Rank of the key card", RANK_LETTERS), "Share of losses")
    figure("ranks", "Which ranks block most?", ranks, chart, Behind(["rank"], stopped_at))


def draw_last_progress(side: Side) -> None:
    events = load(last_progress, *side).filter(pl.col("stock").is_not_null())
    names = {
        "empty column": "Had their last empty column",
        "card home": "Sent their last card home",
    }
    series: list[object] = [names[event] for event in events["event"]]
    rows = share_rows("last_progress", events, x=list(events["stock"]), series=series)
    colours = dict(zip(names.values(), (strategy_colour(side.strategy), NEUTRAL), strict=True))
    chart = bands(rows, stock_axis(), percent_axis("value", "Losses, by then"), colours)
    heading = "Losses whose last {event} came with {stock} in the stock"
    behind = by_seeds("event", "stock", heading=heading, link=_AT_THE_END)
    note = "Games that never had one count from the start."
    figure("last", WORDINGS["last_progress"].question, events, chart, behind, note)


def draw_places(side: Side) -> None:
    places = load(wanted_places, *side)
    if places.is_empty():
        return
    rows = with_fields(
        tips_of("wanted_places", places),
        x=list(places["depth"]),
        value=list(places["per_loss"]),
        order=[list(_PLACES).index(place) for place in places["place"]],
        series=[_PLACES[place][0] for place in places["place"]],
    )
    depths = range(max(places["depth"]) + 1)
    x = categories("x", "Cards lying on it", depths, values=list(depths[::5]))
    colours = dict(_PLACES[place] for place in _PLACES if place in places["place"])
    chart = stacks(rows, x, number("value", "Wanted cards per loss"), colours)
    behind = by_seeds("place", "depth", heading="Losses with such a card", link=_AT_THE_END)
    note = f"From the first {places['losses'][0]:,} losses."
    figure("places", WORDINGS["wanted_places"].question, places, chart, behind, note)


def draw_blocks(side: Side) -> None:
    for column, draw in zip(st.columns(2), (draw_ranks, draw_last_progress), strict=True):
        with column:
            draw(side)
    draw_places(side)


def draw_trajectories(side: Side) -> None:
    paths = load(trajectories, *side)
    if paths.is_empty():
        what_to_run(
            "No draws of these games are kept as rows.", load(supplying, "trajectories", *side)
        )
        return
    st.caption(
        f"Means after each first-pass draw, over {percent(paths['covered'][0])} of the games."
    )
    colours, tips = (
        {"Won": strategy_colour(side.strategy), "Lost": NEUTRAL},
        tips_of("trajectories", paths),
    )
    for column, (name, title) in zip(st.columns(3), _MEASURES.items(), strict=True):
        rows = with_fields(
            tips,
            x=list(paths["stock"]),
            series=["Won" if won else "Lost" for won in paths["won"]],
            value=list(paths[name]),
            low=list(paths[f"{name}_low"].clip(0)),
            high=list(paths[f"{name}_high"]),
        )
        chart = bands(rows, stock_axis(), number("value", title), colours)
        with column:
            question = f"How many {title.lower()}?"
            figure(f"path-{name}", question, paths, chart, by_seeds("won", "stock"))


st.header("Why do games die?", anchor=False)
side = choose_side(sides_or_stop())
summary = load(dead_ends, *side).to_dicts()
if not summary:
    what_to_run(
        f"{side.strategy} has lost no game of {side.rules}.", load(supplying, "causes", *side)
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
parts[choose_part({key: title for key, (title, _) in parts.items()})][1](side)
