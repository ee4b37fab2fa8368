"""A figure: a question, its chart or table, a download, and the games behind a selection."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl
import streamlit as st

from dashboard._address import asked, go
from dashboard._charts.parts import PICK, Chart
from dashboard._data import load
from dashboard._text import plain
from pipeline import example_games
from pipeline._analyses.wording import WORDINGS, in_words
from pipeline._cells import write_csv

Row = Mapping[str, Any]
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
    title = f"{row['strategy']} under {row['rules']}"
    if not row["wins"]:
        return Listing(
            f"Nearest misses of {title}", row["rules"], row["strategy"], {"order": "most-home"}
        )
    return Listing(f"Wins of {title}", row["rules"], row["strategy"], {"won": True})


def figure(
    name: str, question: str, frame: pl.DataFrame, chart: Chart, behind: Behind, note: str = ""
) -> None:
    """The chart's data has a row for each of the frame's, in order."""
    widget, names = f"chart-{name}", _row_names(name, frame, behind)

    def selected() -> None:
        points = st.session_state[widget]["selection"].get(PICK)
        go(pick=points[0]["row"] if points else None)

    with st.container(border=True, key=f"figure-{name}"):
        _heading(name, question, frame)
        rows = [row | {"row": key} for row, key in zip(chart.rows, names, strict=True)]
        spec = chart.spec | {"data": {"values": rows}, "padding": _PADDING}
        st.vega_lite_chart(spec=spec, width="stretch", key=widget, on_select=selected)
        if note:
            st.caption(plain(note))
        _list_if_picked(names, frame, behind)


def table(analysis: str, frame: pl.DataFrame, behind: Behind, without: Sequence[str] = ()) -> None:
    """An analysis in the words that the terminal has for it."""
    widget = f"table-{analysis}"
    names = _row_names(widget, frame, behind)

    def selected() -> None:
        rows = st.session_state[widget]["selection"]["rows"]
        go(pick=names[rows[0]] if rows else None)

    cells = in_words(analysis, frame)
    shown = {key.upper()[0] + key[1:]: cells[key] for key in cells if key not in without}
    with st.container(border=True, key=f"figure-{widget}"):
        _heading(widget, WORDINGS[analysis].question, frame)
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
        if WORDINGS[analysis].note:
            st.caption(plain(WORDINGS[analysis].note))
        _list_if_picked(names, frame, behind)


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
            side = {"rules": listing.rules, "strategy": listing.strategy}
            st.page_link(
                "_pages/replay.py",
                label=f"Seed {game['seed']}, {result}",
                icon=":material/play_circle:",
                query_params=side | {"seed": str(game["seed"]), **listing.link},
            )


def _width(heading: str, cells: Sequence[str]) -> int:
    """In pixels. Left to itself, the table clips long labels."""
    return min(24 + 7 * max(map(len, [heading, *cells])), 420)


def _heading(name: str, question: str, frame: pl.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{plain(question)}**", width="stretch")
        download(name, frame.columns, frame.iter_rows)


def _row_names(name: str, frame: pl.DataFrame, behind: Behind) -> list[str]:
    return ["|".join(map(str, (name, *keys))) for keys in frame.select(behind.keys).iter_rows()]


def _list_if_picked(names: Sequence[str], frame: pl.DataFrame, behind: Behind) -> None:
    if (pick := asked("pick")) in names:
        list_games(behind.listing(frame.row(names.index(pick), named=True)))
