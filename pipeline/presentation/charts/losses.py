"""Plots of how and why games are lost."""

from collections.abc import Mapping, Sequence

from pipeline.presentation.cells import Column, Row, one_decimal, player_text
from pipeline.presentation.charts.parts import (
    CAUSE_COLOURS,
    NEUTRAL,
    PEOPLE_COLOUR,
    Mark,
    Plot,
    category_axis,
    interval_mark,
    number_axis,
    pairing_subject,
    percent_axis,
    strategy_colour,
)
from pipeline.presentation.charts.shapes import (
    column_bars,
    lines_in_bands,
    row_bars,
    stacked_bars,
    stock_axis,
)
from pipeline.presentation.names import game_name
from pipeline.wording import counted
from sim.cards import RANK_LETTERS
from sim.families import CAUSES
from sim.moves import MOVE_KINDS

KEY_CARD_MEANING = "The card needed next by the suit that has got least far."
KEY_CARD = (
    "The key card is the one needed next by the suit that has got least far, or in Spider by the "
    "longest run of one suit."
)
LATE_MOVES = (
    "This counts only the fatal moves that were found. If many were not, it favours late ones, "
    "which are the easiest to prove."
)
RANK_NAMES = {rank: letter.replace("T", "10") for rank, letter in enumerate(RANK_LETTERS, 1)}

FATAL_KINDS = MOVE_KINDS | {"stop": "Stopping too soon"}
FATAL_MOVE = {"move": Column(lambda row: FATAL_KINDS[row["kind"]])}
OUTCOMES = {
    "dealt-lost": "Dealt lost",
    "thrown-away": "Winnable, but thrown away",
    "undecided": "Undecided",
}
_EVENTS = {"empty column": "Had its last empty column", "card home": "Sent its last card home"}
_MEASURES = {"waste": "Cards in the waste", "spaces": "Empty columns", "home": "Cards home"}
_PLACES = {
    "waste": ("In the waste", "#DDCC77"),
    "under-higher": ("Under a higher card", "#88CCEE"),
    "under-lower": ("Under lower cards", "#44AA99"),
    "under-twin": ("Under its twin", "#882255"),
    "face-down": ("Face down", "#CC6677"),
    "stock": ("In the stock", "#999933"),
    "free": ("Free to play", "#BBBBBB"),
}
PLACE_NAMES = {place: name for place, (name, _) in _PLACES.items()}


def dead_end_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [_count_mark(row, player_text(row), row["mean_home"], ".1f") for row in rows]
    spec = row_bars(marks, number_axis("value", "Cards home at the end, on average"))
    return [Plot("How far do lost games get?", game_name(rows[0]["rules"]), spec, marks)]


def game_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        _count_mark(row, row.get("id") or f"seed {row['seed']}", row["home"], "d") for row in rows
    ]
    spec = row_bars(marks, number_axis("value", "Cards home at the end"))
    return [Plot("How far did each game get?", pairing_subject(rows[0]), spec, marks)]


def cause_plots(rows: Sequence[Row]) -> list[Plot]:
    titles = {name: cause.title for name, cause in CAUSES.items()}
    title = "How did the lost games end?"
    plot = _share_plot(title, rows, "cause", titles, "Share of losses")
    marks = [mark | {"colour": CAUSE_COLOURS[mark["source"]["cause"]]} for mark in plot.marks]
    abandoned = "An abandoned game counts as lost." * ("ids" in rows[0])
    return [plot._replace(marks=marks, note=abandoned, terms=cause_terms(rows))]


def cause_terms(rows: Sequence[Row]) -> dict[str, str]:
    """The causes in these rows, which are of one family, with their meanings."""
    present = {row["cause"] for row in rows}
    terms = {cause.title: cause.meaning for name, cause in CAUSES.items() if name in present}
    uses_key_card = any("key card" in meaning for meaning in terms.values())
    return {"Key card": KEY_CARD_MEANING} | terms if uses_key_card else terms


def outcome_plots(rows: Sequence[Row]) -> list[Plot]:
    title = "Could these lost games have been won?"
    return [_share_plot(title, rows, "outcome", OUTCOMES, "Share of examined losses")]


def fatal_move_plots(rows: Sequence[Row]) -> list[Plot]:
    title = "Which kinds of move are fatal?"
    plot = _share_plot(title, rows, "kind", FATAL_KINDS, "Share of known fatal moves")
    return [plot._replace(note=LATE_MOVES)]


def rank_plots(rows: Sequence[Row]) -> list[Plot]:
    colour = strategy_colour(rows[0]["strategy"])
    marks = [interval_mark(row, "share", x=RANK_NAMES[row["rank"]], colour=colour) for row in rows]
    x = category_axis("x", "Rank of the key card", RANK_NAMES.values())
    spec = column_bars(x, percent_axis("value", "Share of losses"))
    return [Plot("Which ranks block most?", pairing_subject(rows[0]), spec, marks, KEY_CARD)]


def last_progress_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        interval_mark(row, "share", x=row["stock"], series=_EVENTS[row["event"]])
        for row in rows
        if row["stock"] is not None
    ]
    colours = dict(
        zip(_EVENTS.values(), (strategy_colour(rows[0]["strategy"]), NEUTRAL), strict=True)
    )
    spec = lines_in_bands(stock_axis(), percent_axis("value", "Share of losses so far"), colours)
    title = "How far into the stock do lost games get stuck?"
    note = "A game that never had an empty column, or a card home, counts from the start."
    return [Plot(title, pairing_subject(rows[0]), spec, marks, note)]


def place_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        {
            "source": row,
            "x": row["depth"],
            "value": row["per_loss"],
            "order": list(_PLACES).index(row["place"]),
            "series": _PLACES[row["place"]][0],
        }
        for row in rows
    ]
    depths = range(max(row["depth"] for row in rows) + 1)
    x = category_axis("x", "Cards lying on top of it", depths, values=list(depths[::5]))
    places = {row["place"] for row in rows}
    colours = dict(style for place, style in _PLACES.items() if place in places)
    spec = stacked_bars(x, number_axis("value", "Needed cards per loss"), colours)
    title = "Where were the cards that were needed next?"
    note = f"This is from the first {counted(rows[0]['losses'], 'loss')}."
    return [Plot(title, pairing_subject(rows[0]), spec, marks, note)]


def trajectory_plots(rows: Sequence[Row]) -> list[Plot]:
    colours = {"Won": strategy_colour(rows[0]["strategy"]), "Lost": NEUTRAL}
    plots = []
    for name, title in _MEASURES.items():
        if name != "home" and not any(row[name] for row in rows):
            continue
        marks = [
            {
                "source": row,
                "x": row["stock"],
                "series": "Won" if row["won"] else "Lost",
                "value": row[name],
                "low": row[f"{name}_low"] and max(row[f"{name}_low"], 0.0),
                "high": row[f"{name}_high"],
            }
            for row in rows
        ]
        spec = lines_in_bands(stock_axis(), number_axis("value", title), colours)
        plots.append(Plot(f"How many {title.lower()}?", pairing_subject(rows[0]), spec, marks))
    return plots


def timing_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [interval_mark(row, "at_least", x=row["cards"], series="lost") for row in rows]
    x = number_axis("x", "Cards drawn before the game ended", scale={"reverse": True})
    colours = {"lost": strategy_colour(rows[0]["strategy"])}
    spec = lines_in_bands(x, percent_axis("value", "Games already lost"), colours)
    title = "How many cards before the end were games lost?"
    note = (
        "The line counts the games proved lost by then. The band also allows for chance, and for "
        "the games that the solver did not decide."
    )
    return [Plot(title, pairing_subject(rows[0]), spec, marks, note)]


def _count_mark(row: Row, label: str, value: float, form: str) -> Mark:
    colour = strategy_colour(row["strategy"])
    text = format(value, form)
    return {"source": row, "label": label, "value": value, "text": text, "colour": colour}


def _share_plot(
    title: str, rows: Sequence[Row], key: str, labels: Mapping[str, str], axis: str
) -> Plot:
    """A bar for each value of the column `key`."""
    first = rows[0]
    colour = strategy_colour(first["strategy"]) if "strategy" in first else PEOPLE_COLOUR
    marks = [
        interval_mark(
            row, "share", label=labels[row[key]], text=one_decimal(row["share"]), colour=colour
        )
        for row in rows
    ]
    return Plot(title, pairing_subject(first), row_bars(marks, percent_axis("value", axis)), marks)
