"""The plot of how each level of play fares under each rule option."""

from collections.abc import Sequence

from pipeline._presentation.cells import Row, whole_percents
from pipeline._presentation.charts.by_row import rate_dots
from pipeline._presentation.charts.colours import LEVEL_COLOURS
from pipeline._presentation.charts.options import FEW_GAMES, variant_label
from pipeline._presentation.charts.parts import Mark, Plot
from pipeline._presentation.names import describe_option, describe_rules, game_name
from pipeline._presentation.numbers import share_of
from sim._strategies import FAIR_LEVELS, LEVELS, STAND_INS, level_of

LEVEL_NOTE = (
    f"{STAND_INS} Where columns need not be built in suit, they win many games that a person "
    "would give up, some only after thousands of moves."
)
_SPACING = 6  # pixels between the marks of a row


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
    return f"{_rate_text(level, row)} of {games:,}" + f" by {player}" * ("@" in player)


def _rate_text(level: str, row: Row) -> str:
    if level == "perfect":
        return whole_percents(row["perfect_at_least"], row["perfect_at_most"])
    return share_of(row[f"{level}_wins"], row[f"{level}_games"])


def level_plots(rows: Sequence[Row]) -> list[Plot]:
    """A mark for each level in each row. The first of them carries the text of them all."""
    shown = [level for level in LEVELS if any(has_level(level, row) for row in rows)]
    marks: list[Mark] = []
    for row in rows:
        levels = [level for level in shown if has_level(level, row)]
        meaning = describe_option(row) if row["option"] else describe_rules(row["base"])
        lines = [f"{level.capitalize()} play wins {level_text(level, row)}." for level in levels]
        figures = "  |  ".join(_rate_text(n, row) if n in levels else "-" for n in shown)
        for level in levels:
            text = figures if level == levels[0] else ""
            marks.append(
                _mark(row, level) | {"tooltip": "\n".join([meaning, *lines]), "text": text}
            )
    if not marks:
        return []
    note = (
        f"{LEVEL_NOTE} Lines are 95% intervals. Perfect play knows every card. It is shown as a "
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
        "series": f"{level} ({row.get(f'{level}_strategy', 'solver')})",
        "offset": _SPACING * (list(LEVELS).index(level) - (len(LEVELS) - 1) / 2),
        "faint": (row.get(f"{level}_games") or row["perfect_deals"]) < FEW_GAMES,
        "colour": LEVEL_COLOURS[level],
        **{end: row[f"{level}_{end}"] for end in ("low", "high")},
    }
