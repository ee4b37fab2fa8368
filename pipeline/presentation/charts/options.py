"""Plots that compare the variants of a game."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pipeline.presentation.cells import (
    NOT_KNOWN,
    TOO_FEW,
    Row,
    as_winnability,
    change_text,
    is_rough,
    is_too_wide,
    one_decimal,
    range_column,
    rate_of,
    share_of,
    whole_percents,
    winnable_share,
    winnable_text,
)
from pipeline.presentation.charts.losses import cause_terms
from pipeline.presentation.charts.parts import (
    CAUSE_COLOURS,
    NEUTRAL,
    WAY_OUT_COLOURS,
    Mark,
    Plot,
    Spec,
    by_width,
    category_axis,
    interval_mark,
    pairing_subject,
    percent_axis,
    strategy_colour,
)
from pipeline.presentation.charts.shapes import (
    FEW_GAMES,
    change_dots,
    divided_bar,
    faint_note,
    heat_map,
    row_bars,
    stacked_rows,
)
from pipeline.presentation.names import describe_option, describe_rules, game_name
from pipeline.wording import counted
from sim import Rules
from sim.families import CAUSES
from sim.strategies.registry import FAIR_LEVELS, LEVELS, STAND_INS, level_of

BASE_GAME = "the base game"
#: What a cell of a heat map has no room to spell out.
_SIGNS = {
    "at least ": "≥",
    "over ": ">",
    "under ": "<",
    "% to ": "\u2013",
    TOO_FEW: "?",
    NOT_KNOWN: "?",
}
LEVELS_NOTE = (
    f"{STAND_INS} Perfect play knows every card, so it wins each deal that can be won. Where the "
    "solver has decided few deals, only a bound on that is known."
)
_CELLS_NOTE = "A figure with ≈ is rough, a ? has too few games, and an empty cell has none."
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
            "text": one_decimal(row["win_rate"]),
        }
        for row in rows
    ]

    def axis(field: str, option: str) -> Spec:
        title = Rules.parse(rows[0]["base"]).family.options[option].title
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
    title, terms = (
        "Why are games lost under each option?",
        cause_terms([r for r in rows if r["losses"]]),
    )
    return [Plot(title, pairing_subject(rows[0]), spec, marks, faint_note(marks).strip(), terms)]


def _mix_marks(causes: Sequence[Row]) -> Iterator[Mark]:
    first = causes[0]
    whole = {"source": {**first, "cause": None}, "tooltip": _variant_meaning(first)}
    parts = [
        {"source": r, "series": CAUSES[r["cause"]].title, "count": r["losses"]} for r in causes
    ]
    return divided_bar(variant_label(first), whole, parts)


def _variant_meaning(row: Row) -> str:
    return describe_option(row) if row.get("option") else describe_rules(row["rules"])


def has_level(level: str, row: Row) -> bool:
    """Whether a row of `option_levels` has games of the strategy that stands for a level."""
    if level == "perfect":
        return bool(row["perfect_deals"])
    return level_of(row.get(f"{level}_strategy") or "") == level


def lacks_levels(rows: Sequence[Row]) -> bool:
    return not rows or not all(has_level(level, row) for row in rows for level in FAIR_LEVELS)


def level_share(level: str, row: Row) -> str:
    """A level's win rate in a row of `option_levels`."""
    if not has_level(level, row):
        return ""
    if level != "perfect":
        says_nothing = is_too_wide(row[f"{level}_low"], row[f"{level}_high"])
        return TOO_FEW if says_nothing else one_decimal(row[f"{level}_win_rate"])
    if (source := _source_of(level, row)) != level:
        return f"at least {level_share(source, row)}"
    return winnable_share(row, "perfect_")


def _source_of(level: str, row: Row) -> str:
    """The level whose games give this level's figure.

    Each level has its own sample, but perfect play can win no less than any other.
    """
    if level != "perfect":
        return level
    shown = (name for name in FAIR_LEVELS if level_share(name, row) not in ("", TOO_FEW))
    rates = {level: row["perfect_at_least"]} | {name: row[f"{name}_win_rate"] for name in shown}
    return max(rates, key=rates.__getitem__)


def level_text(level: str, row: Row) -> str:
    if (share := level_share(level, row)) in ("", TOO_FEW, NOT_KNOWN):
        return share
    if (source := _source_of(level, row)) != level:
        return f"{share} (won by {source} play)"
    games = row["perfect_deals" if level == "perfect" else f"{level}_games"]
    player = row.get(f"{level}_strategy") or ""
    return f"{share} ({counted(games, 'deal')}{f' by {player}' * ('@' in player)})"


def level_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [_level_cell(n, row) for row in rows for n in LEVELS if has_level(n, row)]
    if not marks:
        return []
    title = "How often does each level of play win under each option?"
    note = f"{LEVELS_NOTE} {_CELLS_NOTE}"
    return [Plot(title, game_name(rows[0]["base"]), _level_map(m["y"] for m in marks), marks, note)]


def _level_map(labels: Iterable[str]) -> Spec:
    x = category_axis("x", None, LEVELS, orient="top", labelOverlap=False)
    y = category_axis("y", None, labels, labelOverlap=False, labelLimit=by_width(100, 250))
    return heat_map(x, y, 1, row_height=26)


def _level_cell(level: str, row: Row) -> Mark:
    text = level_share(level, row)
    for words, sign in _SIGNS.items():
        text = text.replace(words, sign)
    figures = re.findall(r"[\d.]+", text)
    if level != "perfect" and figures and is_rough(row[f"{level}_low"], row[f"{level}_high"]):
        text = f"≈{float(figures[0]):.0f}%"
    source = _source_of(level, row)
    interval = range_column(f"{source}_low", f"{source}_high").text(row)
    return {
        "source": {**row, "level": level},
        "x": level,
        "y": variant_label(row),
        "value": float(figures[0]) / 100 if figures and text[0] != "<" else 0,
        "text": text,
        "tooltip": f"{_variant_meaning(row)}\n{level.capitalize()} play: {level_text(level, row)}"
        f"\n95% interval: {interval}",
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
        interval_mark(part["source"], "share", label=part["series"], text=text, colour=colour)
        for part, colour in zip(_ways_out(row), WAY_OUT_COLOURS.values(), strict=True)
        for text in [one_decimal(part["source"]["share"])]
    ]
    axis = percent_axis("value", f"Share of the first {counted(row['losses'], 'loss')}")
    title = "Was there really no way out?"
    return Plot(title, pairing_subject(row), row_bars(marks, axis), marks, WAY_OUT_NOTE)


def _each_option(rows: Sequence[Row]) -> Plot:
    marks: list[Mark] = []
    for row in rows:
        text = f"a win in {row['win_still_there']:,} of {row['losses']:,}"
        whole = {"source": {**row, "way_out": None}, "text": text}
        marks += divided_bar(variant_label(row), whole, _ways_out(row))
    colours = {title: WAY_OUT_COLOURS[name] for name, title in WAY_OUT_TITLES.items()}
    spec = stacked_rows(list(map(variant_label, rows)), "Share of the losses examined", colours)
    note = "The figures count the losses with a win still there. Point at a bar for its interval."
    title = "Was there really no way out, under each option?"
    return Plot(title, pairing_subject(rows[0]), spec, marks, note + faint_note(marks))


def _ways_out(row: Row) -> list[Mark]:
    return [
        {"source": {**row, **share, "way_out": name}, "series": title, "count": row[name]}
        for name, title in WAY_OUT_TITLES.items()
        for share in [{key: row[f"{name}_{key}"] for key in ("share", "low", "high")}]
    ]


def sheets_plot(sheets: Mapping[str, Sequence[Row]]) -> Plot:
    """By a name for each game, its rows of `describe`."""
    marks = [
        _level_cell(level, row) | {"y": name}
        for name, sheet in sheets.items()
        for row in [_as_levels(sheet)]
        for level in LEVELS
        if has_level(level, row)
    ]
    title = "How often does each level of play win?"
    return Plot(title, "", _level_map(sheets), marks, f"{LEVELS_NOTE} {_CELLS_NOTE}")


def _as_levels(sheet: Sequence[Row]) -> Row:
    """As a row of `option_levels`."""
    *fair, perfect = sheet
    rows = [*(row for row in fair if row["games"]), as_winnability(perfect)]
    cells = {f"{row['level']}_{key}": value for row in rows for key, value in row.items()}
    return cells | {"rules": perfect["rules"]}
