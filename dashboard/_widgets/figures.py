"""A figure: a question, its chart or table, a download, and the games behind a selection."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl
import streamlit as st

from dashboard._widgets.address import navigate, query_param
from dashboard._widgets.data import load
from dashboard._widgets.text import plain
from pipeline._analyses import example_games
from pipeline._presentation import ANALYSES, Plot, Row, cause_mix_plots
from pipeline._store import write_csv
from sim._codes import CAUSES

_LISTED = 12
_PADDING = {"left": 2, "top": 6, "right": 10, "bottom": 2}


class Listing(NamedTuple):
    """Games to list: those of one side that pass the filters of `example_games`."""

    heading: str
    rules: str
    strategy: str
    filters: Mapping[str, Any]
    link: Mapping[str, str] = {}  # more for the address of each replay


class Behind(NamedTuple):
    """What a row stands for: the columns that name it, and its games."""

    keys: Sequence[str]
    listing: Callable[[Row], Listing]


def by_seeds(*keys: str, heading: str = "Games", link: Mapping[str, str] | None = None) -> Behind:
    """For rows that carry their own `seeds`."""

    def listing(row: Row) -> Listing:
        title = heading.format(**row)
        return Listing(title, row["rules"], row["strategy"], {"seeds": row["seeds"]}, link or {})

    return Behind(keys, listing)


def wins(row: Row) -> Listing:
    if "strategy" not in row:
        return Listing("Deals that the solver won", row["rules"], "solver", {"won": True})
    title = f"{row['strategy']} under {row['rules']}"
    if not row["wins"]:
        return Listing(
            f"Nearest misses of {title}", row["rules"], row["strategy"], {"order": "most-home"}
        )
    return Listing(f"Wins of {title}", row["rules"], row["strategy"], {"won": True})


def figure(name: str, plot: Plot, frame: pl.DataFrame, behind: Behind) -> None:
    """`frame` is what the plot was made from, for the download."""
    widget, rows = f"chart-{name}", [mark["source"] for mark in plot.marks]
    names, pick = _row_names(name, rows, behind), query_param("pick")

    def selected() -> None:
        points = st.session_state[widget]["selection"].get("pick")
        navigate(pick=points[0]["row"] if points else None)

    marks = [
        mark | {"row": key, "selected": key == pick, "unselected": key != pick and pick in names}
        for mark, key in zip(plot.marks, names, strict=True)
    ]
    spec: dict[str, Any] = plot._replace(marks=marks).with_data() | {"padding": _PADDING}
    select = {"name": "pick", "select": {"type": "point", "fields": ["row"], "toggle": False}}
    spec["layer"] = [*spec["layer"][:-1], spec["layer"][-1] | {"params": [select]}]
    with st.container(border=True, key=f"figure-{name}"):
        _heading(name, plot.title, frame)
        st.vega_lite_chart(spec=spec, width="stretch", key=widget, on_select=selected)
        if plot.note:
            st.caption(plain(plot.note))
        _list_if_picked(names, rows, behind)


def analysis_figure(name: str, analysis: str, frame: pl.DataFrame, behind: Behind) -> None:
    for plot in ANALYSES[analysis].plots(frame):
        figure(name, plot, frame, behind)


def lost_to(row: Row) -> Listing:
    heading = f"Losses under {row['rules']}: {CAUSES[row['cause']].title.lower()}"
    return Listing(heading, row["rules"], row["strategy"], {"cause": row["cause"]}, {"ply": "end"})


def cause_mix_figure(shifts: pl.DataFrame, base: pl.DataFrame, labels: Sequence[str] = ()) -> None:
    frame = pl.concat([base, shifts], how="diagonal_relaxed")
    for plot in cause_mix_plots(frame.to_dicts(), labels):
        figure("cause-mix", plot, frame, Behind(("rules", "cause"), lost_to))


def table(analysis: str, frame: pl.DataFrame, behind: Behind, without: Sequence[str] = ()) -> None:
    """An analysis in the words that the terminal has for it."""
    widget = f"table-{analysis}"
    names = _row_names(widget, frame.to_dicts(), behind)

    def selected() -> None:
        rows = st.session_state[widget]["selection"]["rows"]
        navigate(pick=names[rows[0]] if rows else None)

    cells = ANALYSES[analysis].table(frame)
    shown = {key.upper()[0] + key[1:]: cells[key] for key in cells if key not in without}
    with st.container(border=True, key=f"figure-{widget}"):
        _heading(widget, ANALYSES[analysis].question, frame)
        st.dataframe(
            pl.DataFrame(shown),
            hide_index=True,
            column_config={
                heading: {"width": _width(heading, shown[heading])} for heading in shown
            },
            key=widget,
            on_select=selected,
            selection_mode="single-row",
        )
        if ANALYSES[analysis].note:
            st.caption(plain(ANALYSES[analysis].note))
        _list_if_picked(names, frame.to_dicts(), behind)


def download(
    name: str, columns: Sequence[str], rows: Callable[[], Any], label: str = "CSV"
) -> None:
    def content() -> str:
        text = io.StringIO()
        write_csv(text, columns, rows())
        return text.getvalue()

    st.download_button(
        label,
        content,
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def list_games(listing: Listing) -> None:
    filters = dict(listing.filters)
    games = load(example_games, listing.rules, listing.strategy, games=_LISTED, **filters)
    st.markdown(f"**{plain(listing.heading)}**" + (": there are none." if games.is_empty() else ""))
    with st.container(horizontal=True, gap="xsmall"):
        for game in games.iter_rows(named=True):
            result = f"won in {game['moves']}" if game["won"] else f"{game['home']} home"
            pairing = {"rules": listing.rules, "strategy": listing.strategy}
            st.page_link(
                "_pages/replay.py",
                label=f"Seed {game['seed']}, {result}",
                icon=":material/play_circle:",
                query_params=pairing | {"seed": str(game["seed"]), **listing.link},
            )


def _width(heading: str, cells: Sequence[str]) -> int:
    """In pixels. Left to itself, the table clips long labels."""
    return min(24 + 7 * max(map(len, [heading, *cells])), 420)


def _heading(name: str, question: str, frame: pl.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{plain(question)}**", width="stretch")
        download(name, frame.columns, frame.iter_rows)


def _row_names(name: str, rows: Sequence[Row], behind: Behind) -> list[str]:
    return ["|".join([name, *(str(row.get(key)) for key in behind.keys)]) for row in rows]


def _list_if_picked(names: Sequence[str], rows: Sequence[Row], behind: Behind) -> None:
    if (pick := query_param("pick")) in names:
        list_games(behind.listing(rows[names.index(pick)]))
