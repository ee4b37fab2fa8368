"""Plots of imported games."""

from collections.abc import Sequence

from pipeline._presentation.cells import Row
from pipeline._presentation.charts.by_row import rate_dots
from pipeline._presentation.charts.colours import LEVEL_COLOURS, PEOPLE_COLOUR
from pipeline._presentation.charts.parts import Plot, interval_mark, pairing_subject
from pipeline._presentation.numbers import counted, share_of
from sim._strategies import STAND_INS

_MOST_PLAYERS = 30


def people_plots(rows: Sequence[Row]) -> list[Plot]:
    """For an import, or for those of its players who have played most."""
    marks = [
        interval_mark(
            row,
            "win_rate",
            label=row["player"] or ("no name" if len(rows) > 1 else "everyone"),
            text=f"{share_of(row['wins'], row['games'])} of {row['games']:,}",
            colour=PEOPLE_COLOUR,
        )
        for row in rows[:_MOST_PLAYERS]
    ]
    note = f"These are the {_MOST_PLAYERS} who played most." * (len(rows) > _MOST_PLAYERS)
    return [Plot("How often do they win?", pairing_subject(rows[0]), rate_dots(marks), marks, note)]


def people_level_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [
        interval_mark(
            row,
            "win_rate",
            label=level_label(row),
            text=share_of(row["wins"], row["games"]),
            colour=LEVEL_COLOURS.get(row["level"], PEOPLE_COLOUR),
        )
        for row in sorted(rows, key=lambda row: -row["win_rate"])
    ]
    title = f"Who does best on the same {counted(rows[0]['deals'], 'deal')}?"
    note = f"{STAND_INS} They see no hidden card, and never press Undo."
    if rows[0]["games"] > rows[0]["deals"]:
        note += f" People played {rows[0]['games']:,} games on these deals."
    return [Plot(title, pairing_subject(rows[0]), rate_dots(marks), marks, note)]


def level_label(row: Row) -> str:
    return f"{row['level']} ({row['strategy']})" if row["strategy"] else "the imported games"
