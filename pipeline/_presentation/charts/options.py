"""Plots of what the rule options are worth."""

from collections import Counter
from collections.abc import Sequence

from pipeline._presentation.cells import Row, change_text, range_column, winnable_text
from pipeline._presentation.charts.by_row import change_dots, stacked_rows
from pipeline._presentation.charts.colours import CAUSE_COLOURS, NEUTRAL, strategy_colour
from pipeline._presentation.charts.losses import KEY_CARD
from pipeline._presentation.charts.parts import Mark, Plot, Spec, category_axis, pairing_subject
from pipeline._presentation.charts.two_axes import heat_map
from pipeline._presentation.names import describe_option, describe_rules
from pipeline._presentation.numbers import counted, percent
from sim._codes import CAUSES

BASE_GAME = "the base game"

#: A row that rests on fewer games than this is drawn faint.
FEW_GAMES = 20


def variant_label(row: Row) -> str:
    return f"{row['option']} = {row['value']}" if row.get("option") else BASE_GAME


def interaction_text(row: Row) -> str:
    return "" if row["interaction"] is None else f"{100 * row['interaction']:+.1f}"


def effect_plots(rows: Sequence[Row]) -> list[Plot]:
    """In the order of the rows, under a row for the base game."""
    colour, widest = strategy_colour(rows[0]["strategy"]), max(rows, key=lambda row: row["deals"])
    base = {
        "source": {key: widest[key] for key in ("base", "strategy")} | {"rules": widest["base"]},
        "label": BASE_GAME,
        **dict.fromkeys(("value", "low", "high"), 0.0),
        "text": f"wins {percent(widest['base_rate'])}",
        "colour": NEUTRAL,
        "tooltip": f"{describe_rules(widest['base'])}\nThe win rate is over "
        f"{counted(widest['deals'], 'deal')}.",
    }
    marks = [base, *(_effect_mark(row, colour) for row in rows)]
    note = (
        "Each change is measured on the same deals with and without the option, and has its 95% "
        "interval in brackets."
    )
    if any(mark.get("faint") for mark in marks):
        note += f" In a faint row, fewer than {FEW_GAMES} deals changed their result."
    spec = change_dots(marks, "Change in win rate, in points")
    title = "How does each option change the win rate?"
    return [Plot(title, pairing_subject(rows[0]), spec, marks, note)]


def _effect_mark(row: Row, colour: str) -> Mark:
    winnable = f"\nWinnable with every card known: {winnable_text(row)}" * bool(row["solved_deals"])
    return {
        "source": row,
        "label": variant_label(row),
        "value": 100 * row["change"],
        **{end: 100 * row[f"change_{end}"] for end in ("low", "high")},
        "text": change_text(row),
        "colour": colour,
        "faint": row["gained"] + row["lost"] < FEW_GAMES,
        "tooltip": f"{describe_option(row)}\nThe win rate goes from {percent(row['base_rate'])} "
        f"to {percent(row['win_rate'])}.\nOf {counted(row['deals'], 'deal')}, {row['gained']:,} "
        f"are won only with it and {row['lost']:,} only without it.{winnable}",
    }


def grid_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        {
            "source": row,
            "x": row["column_value"],
            "y": row["row_value"],
            "value": row["win_rate"],
            "text": percent(row["win_rate"]),
        }
        for row in rows
    ]

    def axis(field: str, title: str) -> Spec:
        values = (mark[field] for mark in marks)
        order = sorted(values, key=lambda text: (0, int(text)) if text.isdigit() else (1, text))
        return category_axis(field, title, order)

    axes = axis("x", rows[0]["column_option"]), axis("y", rows[0]["row_option"])
    spec = heat_map(*axes, max(mark["value"] for mark in marks))
    title, note = "How do two options work together?", "Each cell shows a win rate."
    return [Plot(title, pairing_subject(rows[0]), spec, marks, note)]


def cause_mix_plots(rows: Sequence[Row], labels: Sequence[str] = ()) -> list[Plot]:
    """Rows of `cause_shifts`, perhaps after the base game's rows of `causes`.

    `labels` gives the order of the plot's rows, and may name some that have no losses.
    """
    losses: Counter[str] = Counter()
    for row in rows:
        losses[row["rules"]] += row["losses"]
    marks = [
        {
            "source": row,
            "label": variant_label(row),
            "series": CAUSES[row["cause"]].title,
            "order": list(CAUSES).index(row["cause"]),
            "value": row["share"],
            "text": counted(losses[row["rules"]], "loss"),
            "faint": losses[row["rules"]] < FEW_GAMES,
            "tooltip": (f"{describe_option(row)}\n" if row.get("option") else "")
            + f"{CAUSES[row['cause']].title}: {row['losses']:,} of "
            f"{counted(losses[row['rules']], 'loss')}\n95% interval: {range_column().text(row)}",
        }
        for row in rows
        if row["losses"]
    ]
    if not marks:
        return []
    present = {row["cause"] for row in rows if row["losses"]}
    colours = {CAUSES[name].title: CAUSE_COLOURS[name] for name in CAUSES if name in present}
    spec = stacked_rows(labels or [mark["label"] for mark in marks], "Share of losses", colours)
    note = f"The colours say where the key card was when the game ended. {KEY_CARD}"
    if any(mark["faint"] for mark in marks):
        note += f" A faint row has fewer than {FEW_GAMES} losses."
    title = "Why are games lost under each option?"
    return [Plot(title, pairing_subject(rows[0]), spec, marks, note)]
