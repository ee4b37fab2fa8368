"""Plots of what reviews found: what lost the games, and which mistakes cost most."""

from collections.abc import Callable, Iterator, Sequence

from pipeline.presentation.cells import Row
from pipeline.presentation.charts.losses import FATAL_KINDS
from pipeline.presentation.charts.options import variant_label
from pipeline.presentation.charts.parts import (
    NEUTRAL,
    Mark,
    Plot,
    number_axis,
    pairing_subject,
    strategy_colour,
)
from pipeline.presentation.charts.shapes import divided_bar, faint_note, row_bars, stacked_rows
from pipeline.presentation.names import game_name, row_strategy_name
from pipeline.wording import counted
from sim.moves import AIMS

LOST_TO = {"deal": "Dealt lost", "mistake": "Lost by a mistake", "luck": "Lost by luck"}
LOST_TO_NOTE = (
    'A game was "dealt lost" if the solver proves that no play could win it. Otherwise it was lost '
    "by a mistake if some move cost at least 5 points of the chance of winning, judged from the "
    "cards in sight. The rest count as luck."
)
COST_NOTE = (
    "A point is a percentage point of the chance of winning. The cost is spread over all the "
    "reviewed losses, so a mistake ranks high if it is common as well as bad."
)
_COLOURS = dict(zip(LOST_TO.values(), (NEUTRAL, "#D55E00", "#56B4E9"), strict=True))
_MOST_KINDS = 10


def mistake_name(row: Row) -> str:
    """
    >>> mistake_name({"kind": "draw", "aim": "space"})
    'Drawing instead of emptying a column'
    """
    if row["kind"] == row["aim"] == "home":
        return "Sending the wrong card home"
    return f"{FATAL_KINDS[row['kind']]} instead of {AIMS[row['aim']]}"


def cost_text(row: Row) -> str:
    interval = (
        "" if row["high"] is None else f" ({100 * row['low']:.1f} to {100 * row['high']:.1f})"
    )
    return f"{100 * row['cost']:.1f}{interval}"


def player_outcome_plots(rows: Sequence[Row]) -> list[Plot]:
    title, subject = "Was it the deal, a mistake or luck?", game_name(rows[0]["rules"])
    return [_outcome_plot(title, subject, rows, row_strategy_name)]


def option_outcome_plots(rows: Sequence[Row]) -> list[Plot]:
    title = "Was it the deal, a mistake or luck, under each option?"
    return [_outcome_plot(title, pairing_subject(rows[0]), rows, variant_label)]


def _outcome_plot(
    title: str, subject: str, rows: Sequence[Row], label_of: Callable[[Row], str]
) -> Plot:
    by_label: dict[str, list[Row]] = {}
    for row in rows:
        by_label.setdefault(label_of(row), []).append(row)
    marks = [mark for label, parts in by_label.items() for mark in _divided_bar(label, parts)]
    spec = stacked_rows(list(by_label), "Share of the reviewed losses", _COLOURS)
    return Plot(title, subject, spec, marks, LOST_TO_NOTE + faint_note(marks))


def _divided_bar(label: str, rows: Sequence[Row]) -> Iterator[Mark]:
    whole = {"source": {**rows[0], "outcome": None}, "tooltip": label}
    parts = [{"source": r, "series": LOST_TO[r["outcome"]], "count": r["games"]} for r in rows]
    return divided_bar(label, whole, parts)


def cost_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        {
            "source": row,
            "label": mistake_name(row),
            "value": 100 * row["cost"],
            **{end: row[end] and 100 * row[end] for end in ("low", "high")},
            "text": counted(row["mistakes"], "time"),
            "colour": strategy_colour(row["strategy"]),
        }
        for row in rows[:_MOST_KINDS]
    ]
    axis = number_axis("value", f"Points per loss, in {counted(rows[0]['reviews'], 'loss')}")
    title = "Which mistakes cost most?"
    return [Plot(title, pairing_subject(rows[0]), row_bars(marks, axis), marks, COST_NOTE)]
