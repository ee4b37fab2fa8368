"""Plots of what the rule options are worth."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline._presentation.cells import Row, change_text, range_column, winnable_text
from pipeline._presentation.charts.by_row import change_dots, stacked_rows
from pipeline._presentation.charts.colours import CAUSE_COLOURS, NEUTRAL, strategy_colour
from pipeline._presentation.charts.losses import KEY_CARD
from pipeline._presentation.charts.parts import Mark, Plot, Spec, category_axis, pairing_subject
from pipeline._presentation.charts.two_axes import heat_map
from pipeline._presentation.names import describe_option, describe_rules
from pipeline._presentation.numbers import counted, rate_of
from sim._codes import CAUSES

BASE_GAME = "the base game"

#: A row that rests on fewer games than this is drawn faint.
FEW_GAMES = 10


def variant_label(row: Row) -> str:
    return f"{row['option']} = {row['value']}" if row.get("option") else BASE_GAME


def interaction_text(row: Row) -> str:
    return "" if row["interaction"] is None else f"{100 * row['interaction']:+z.1f}"


def effect_plots(rows: Sequence[Row]) -> list[Plot]:
    """In the order of the rows, under a row for the base game."""
    [(deals, _)] = Counter(row["deals"] for row in rows).most_common(1)
    colour, typical = (
        strategy_colour(rows[0]["strategy"]),
        next(r for r in rows if r["deals"] == deals),
    )
    base = {
        "source": {key: typical[key] for key in ("base", "strategy")} | {"rules": typical["base"]},
        "label": BASE_GAME,
        **dict.fromkeys(("value", "low", "high"), 0.0),
        "text": f"wins {rate_of(typical['base_rate'], deals)} of {deals:,}",
        "colour": NEUTRAL,
        "tooltip": describe_rules(typical["base"]),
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
    before, after = (rate_of(row[name], row["deals"]) for name in ("base_rate", "win_rate"))
    winnable = f"\nWinnable with every card known: {winnable_text(row)}" * bool(row["solved_deals"])
    return {
        "source": row,
        "label": variant_label(row),
        "value": 100 * row["change"],
        **{end: 100 * row[f"change_{end}"] for end in ("low", "high")},
        "text": change_text(row),
        "colour": colour,
        "faint": row["gained"] + row["lost"] < FEW_GAMES,
        "tooltip": f"{describe_option(row)}\nThe win rate goes from {before} to {after}.\n"
        f"Of {counted(row['deals'], 'deal')}, {row['gained']:,} are won only with it and "
        f"{row['lost']:,} only without it.{winnable}",
    }


def grid_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        {
            "source": row,
            "x": row["column_value"],
            "y": row["row_value"],
            "value": row["win_rate"],
            "text": rate_of(row["win_rate"], row["deals"]),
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
    by_rules: dict[str, list[Row]] = {}
    for row in rows:
        by_rules.setdefault(row["rules"], []).extend([row] if row["losses"] else [])
    marks = [mark for causes in by_rules.values() if causes for mark in _mix_marks(causes)]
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


def _mix_marks(causes: Sequence[Row]) -> Iterator[Mark]:
    """One for the whole of a rule set's row, and one for each of its causes."""
    first, total, start = causes[0], sum(row["losses"] for row in causes), 0.0
    meaning = describe_option(first) if first.get("option") else describe_rules(first["rules"])
    shared = {"label": variant_label(first), "faint": total < FEW_GAMES}
    whole = {"source": {**first, "cause": None}, "text": counted(total, "loss"), "tooltip": meaning}
    yield shared | whole
    for row in causes:
        title, end = CAUSES[row["cause"]].title, start + row["losses"] / total
        tooltip = (
            f"{meaning}\n{title}: {row['losses']:,} of {counted(total, 'loss')}\n"
            f"95% interval: {range_column().text(row)}"
        )
        yield shared | {
            "source": row,
            "series": title,
            "start": start,
            "end": end,
            "tooltip": tooltip,
        }
        start = end
