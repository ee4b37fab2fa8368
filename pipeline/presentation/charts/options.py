"""Plots that compare the variants of a game."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pipeline.presentation.cells import (
    TOO_FEW,
    Row,
    change_text,
    is_too_wide,
    range_column,
    rate_of,
    share_of,
    whole_percents,
    winnable_share,
    winnable_text,
)
from pipeline.presentation.charts.losses import KEY_CARD
from pipeline.presentation.charts.parts import (
    CAUSE_COLOURS,
    LEVEL_COLOURS,
    NEUTRAL,
    WAY_OUT_COLOURS,
    Mark,
    Plot,
    Spec,
    category_axis,
    pairing_subject,
    percent_axis,
    strategy_colour,
)
from pipeline.presentation.charts.shapes import (
    change_dots,
    heat_map,
    rate_dots,
    row_bars,
    stacked_rows,
)
from pipeline.presentation.names import describe_option, describe_rules, game_name
from pipeline.wording import counted
from sim.families import CAUSES
from sim.strategies.registry import FAIR_LEVELS, LEVELS, STAND_INS, level_of

BASE_GAME = "the base game"
#: A row that rests on fewer games than this is drawn faint.
FEW_GAMES = 10
_SPACING = 6  # pixels between the marks of a row
WAY_OUT_TITLES = {
    "no_way_out": "No way out",
    "win_still_there": "Stopped with a win still there",
    "unknown": "Unknown",
}
WAY_OUT_NOTE = (
    'The solver looks at the final position of each loss, with every card known. "No way out" is '
    'proved. "Unknown" means that it found neither a win nor a proof in a short search.'
)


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
    note = f"The colours say how the games ended. {KEY_CARD}"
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


def has_level(level: str, row: Row) -> bool:
    """Whether a row of `option_levels` has games of the strategy that stands for a level."""
    if level == "perfect":
        return bool(row["perfect_deals"])
    return level_of(row[f"{level}_strategy"] or "") == level


def lacks_levels(rows: Sequence[Row]) -> bool:
    return not rows or not all(has_level(level, row) for row in rows for level in FAIR_LEVELS)


def level_text(level: str, row: Row) -> str:
    if not has_level(level, row):
        return ""
    games = row["perfect_deals" if level == "perfect" else f"{level}_games"]
    player = row.get(f"{level}_strategy") or ""
    if _rate_text(level, row) == TOO_FEW:
        return TOO_FEW
    return f"{_rate_text(level, row)} of {games:,}" + f" by {player}" * ("@" in player)


def _rate_text(level: str, row: Row) -> str:
    if level == "perfect":
        return winnable_share(row, "perfect_")
    if is_too_wide(row[f"{level}_low"], row[f"{level}_high"]):
        return TOO_FEW
    return share_of(row[f"{level}_wins"], row[f"{level}_games"])


def level_plots(rows: Sequence[Row]) -> list[Plot]:
    """A mark for each level in each row. The first of them carries the text of them all."""
    shown = [level for level in LEVELS if any(has_level(level, row) for row in rows)]
    marks: list[Mark] = []
    for row in rows:
        levels = [level for level in shown if has_level(level, row)]
        meaning = describe_option(row) if row["option"] else describe_rules(row["base"])
        lines = [f"{level.capitalize()} play: {level_text(level, row)}" for level in levels]
        figures = "  |  ".join(_rate_text(n, row) if n in levels else "-" for n in shown)
        figures = figures.replace(TOO_FEW, "too few")
        for level in levels:
            text = figures if level == levels[0] else ""
            marks.append(
                _mark(row, level) | {"tooltip": "\n".join([meaning, *lines]), "text": text}
            )
    if not marks:
        return []
    note = (
        f"{STAND_INS} Lines are 95% intervals. Perfect play knows every card. It is shown as a "
        f"range where the solver left some deals unknown. A faint mark has fewer than {FEW_GAMES} "
        "deals."
    )
    ordered = sorted(marks, key=lambda mark: mark["offset"])
    spec = rate_dots(marks, legend={mark["series"]: mark["colour"] for mark in ordered})
    spec["height"] = {"step": _SPACING * (len(LEVELS) + 2)}
    title = "How does each level of play fare under each option?"
    return [Plot(title, game_name(rows[0]["base"]), spec, marks, note)]


def _mark(row: Row, level: str) -> Mark:
    if level == "perfect":
        own = {"value": row["perfect_at_least"], "most": row["perfect_at_most"]}
    else:
        own = {"value": row[f"{level}_win_rate"]}
    return own | {
        "source": row,
        "label": variant_label(row),
        "series": level,
        "offset": _SPACING * (list(LEVELS).index(level) - (len(LEVELS) - 1) / 2),
        "faint": (row.get(f"{level}_games") or row["perfect_deals"]) < FEW_GAMES,
        "colour": LEVEL_COLOURS[level],
        **{end: row[f"{level}_{end}"] for end in ("low", "high")},
    }


def way_out_text(name: str, row: Row) -> str:
    """One of the three shares, with its 95% interval."""
    if is_too_wide(row[f"{name}_low"], row[f"{name}_high"]):
        return f"{row[name]:,} of {row['losses']:,}"
    interval = whole_percents(row[f"{name}_low"], row[f"{name}_high"])
    return f"{share_of(row[name], row['losses'])} ({interval})"


def way_out_plots(rows: Sequence[Row]) -> list[Plot]:
    """For one rule set, three bars with their intervals. For several, a divided bar for each."""
    return [_one_rule_set(rows[0]) if len(rows) == 1 else _each_option(rows)]


def _one_rule_set(row: Row) -> Plot:
    marks = [
        _part(row, name)
        | {"label": title, "text": share_of(row[name], row["losses"])}
        | {"value": row[f"{name}_share"], "colour": WAY_OUT_COLOURS[name]}
        | {end: row[f"{name}_{end}"] for end in ("low", "high")}
        for name, title in WAY_OUT_TITLES.items()
    ]
    axis = percent_axis("value", f"Share of the first {counted(row['losses'], 'loss')}")
    title = "Was there really no way out?"
    return Plot(title, pairing_subject(row), row_bars(marks, axis), marks, WAY_OUT_NOTE)


def _each_option(rows: Sequence[Row]) -> Plot:
    marks = [mark for row in rows for mark in _divided_bar(row)]
    colours = {title: WAY_OUT_COLOURS[name] for name, title in WAY_OUT_TITLES.items()}
    spec = stacked_rows(list(map(variant_label, rows)), "Share of the losses examined", colours)
    note = "The figures count the losses with a win still there. Point at a bar for its interval."
    if any(mark["faint"] for mark in marks):
        note += f" A faint row has fewer than {FEW_GAMES} losses."
    title = "Was there really no way out, under each option?"
    return Plot(title, pairing_subject(rows[0]), spec, marks, note)


def _divided_bar(row: Row) -> Iterator[Mark]:
    shared, start = {"label": variant_label(row), "faint": row["losses"] < FEW_GAMES}, 0.0
    text = f"a win in {row['win_still_there']:,} of {row['losses']:,}"
    yield shared | {"source": {**row, "way_out": None}, "text": text}
    for name in (name for name in WAY_OUT_TITLES if row[name]):
        end = start + row[f"{name}_share"]
        bar = {"series": WAY_OUT_TITLES[name], "start": start, "end": end}
        yield shared | _part(row, name) | bar
        start = end


def _part(row: Row, name: str) -> Mark:
    interval = range_column(f"{name}_low", f"{name}_high").text(row)
    count = f"{row[name]:,} of {counted(row['losses'], 'loss')}"
    tooltip = f"{WAY_OUT_TITLES[name]}: {count}\n95% interval: {interval}"
    return {"source": {**row, "way_out": name}, "tooltip": tooltip}
