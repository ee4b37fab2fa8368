"""Plots of which losses are real dead ends."""

from collections.abc import Iterator, Sequence

from pipeline._presentation.cells import Row, range_column, whole_percents
from pipeline._presentation.charts.by_row import row_bars, stacked_rows
from pipeline._presentation.charts.colours import WAY_OUT_COLOURS
from pipeline._presentation.charts.options import FEW_GAMES, variant_label
from pipeline._presentation.charts.parts import Mark, Plot, pairing_subject, percent_axis
from pipeline._presentation.numbers import counted, share_of

WAY_OUT_TITLES = {
    "no_way_out": "No way out",
    "win_still_there": "Stopped with a win still there",
    "unknown": "Unknown",
}
WAY_OUT_NOTE = (
    'The solver looks at the final position of each loss, with every card known. "No way out" is '
    'proved. "Unknown" means that it found neither a win nor a proof in a short search.'
)


def way_out_text(name: str, row: Row) -> str:
    """One of the three shares, with its 95% interval."""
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
