"""A figure: a question, its chart or table, a download, and the games behind a selection."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
import streamlit as st

from dashboard.widgets.address import change_filter, hold_widget, query_param, select_row
from dashboard.widgets.game_lists import Selection, show_games
from dashboard.widgets.text import component, plain
from pipeline.presentation.cells import Column, Row
from pipeline.presentation.charts.parts import Plot
from pipeline.presentation.registry import ANALYSES
from pipeline.store.query_results import as_text, write_csv

_PADDING = {"left": 2, "top": 6, "right": 10, "bottom": 2}
_MOST_ROWS = 5000
_CLICK_A_ROW = ":gray[Click a heading to sort, or a row to list its games.]"
_PICK = {"name": "pick", "select": {"type": "point", "fields": ["row"], "toggle": False}}


class TableColumn(NamedTuple):
    heading: str
    texts: Sequence[str]
    values: Sequence[Any]  # to sort by


def data_table(
    name: str,
    columns: Sequence[TableColumn],
    keys: Sequence[str] = (),
    links: tuple[int, Sequence[str | None]] | None = None,
) -> None:
    """With `keys`, selecting a row puts its key in the address.

    `links` gives a column's index, and for each row the address that its cell leads to.
    """
    ranks = [_ranks(column.values) for column in columns]
    rows = [
        {
            "key": keys[row] if keys else None,
            "cells": [column.texts[row] for column in columns],
            "ranks": [column[row] for column in ranks],
            "link": links and links[1][row] and {"column": links[0], "href": links[1][row]},
        }
        for row in range(len(columns[0].texts))
    ]
    data = {
        "headings": [column.heading for column in columns],
        "numeric": list(map(_is_numeric, columns)),
        "rows": rows,
        "selected": query_param("pick"),
    }
    widget = f"table-{name}"
    mount = component("data_table", Path(__file__).parent, ["data_table.js"], "data_table.css")
    mount(
        key=widget, data=data, on_pick_change=lambda: select_row(st.session_state[widget]["pick"])
    )


def _is_numeric(column: TableColumn) -> bool:
    kinds = {type(value) for value in column.values if value is not None}
    return bool(kinds) and kinds <= {int, float} and all(len(text) < 24 for text in column.texts)


def _ranks(values: Sequence[Any]) -> list[int | None]:
    """Each value's place in order. A browser would round large numbers in comparing them."""
    order = {value: rank for rank, value in enumerate(sorted(set(values) - {None}))}
    return list(map(order.get, values))


class RowGames(NamedTuple):
    """The columns that tell a figure's rows apart, and the games behind a row."""

    keys: Sequence[str]
    selection: Callable[[Row], Selection]

    def by_key(self, name: str, rows: Iterable[Row]) -> list[tuple[str, Row]]:
        """Each row with the key that stands for it in the address."""
        return [
            ("|".join([name, *(as_text(row.get(key)) for key in self.keys)]), row) for row in rows
        ]


def figure(name: str, plot: Plot, frame: pl.DataFrame, games: RowGames) -> None:
    """`frame` is what the plot was made from, for the download."""
    keyed, pick = games.by_key(name, (mark["source"] for mark in plot.marks)), query_param("pick")
    rows = dict(keyed)
    marks = [
        mark | {"row": key, "selected": key == pick}
        for mark, (key, _) in zip(plot.marks, keyed, strict=True)
    ]
    if any(mark["selected"] and "series" in mark for mark in marks):  # a part of a stacked bar
        marks = [mark | {"unselected": not mark["selected"]} for mark in marks]
    with st.container(border=True, key=f"figure-{name}", gap="xsmall"):
        st.markdown(f"**{plain(plot.title)}**")
        chart, glossary = st.columns([3, 2]) if plot.terms else (st.container(), None)
        with chart:
            _clickable_chart(name, plot._replace(marks=marks))
        if glossary:
            lines = (f"**{plain(term)}:** {plain(words)}" for term, words in plot.terms.items())
            glossary.caption("  \n".join(lines))
        if plot.note:
            st.caption(plain(plot.note))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            _row_menu(name, plot.title, {key: games.selection(row) for key, row in rows.items()})
            download(name, frame.columns, frame.iter_rows)
    if pick in rows:
        show_games(games.selection(rows[pick]))


def analysis_figure(name: str, analysis: str, frame: pl.DataFrame, games: RowGames) -> None:
    for plot in ANALYSES[analysis].plots(frame):
        figure(name, plot, frame, games)


def analysis_table(
    analysis: str,
    frame: pl.DataFrame,
    games: RowGames,
    columns: Mapping[str, Column | None] = {},
    title: str = "",
    is_folded: bool = False,
) -> None:
    """An analysis with the terminal's columns. `columns` adds or replaces some; None drops one."""
    entry, rows = ANALYSES[analysis], frame.head(_MOST_ROWS).to_dicts()
    keyed, pick = dict(games.by_key(f"table-{analysis}", rows)), query_param("pick")
    title, key = plain(title or entry.question), f"figure-table-{analysis}"
    box = st.expander(title, pick in keyed) if is_folded else st.container(border=True)
    with box, st.container(key=key, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(_CLICK_A_ROW if is_folded else f"**{title}**", width="stretch")
            download(f"table-{analysis}", frame.columns, frame.iter_rows)
        data_table(analysis, table_columns({**entry.columns, **columns}, rows), list(keyed))
        cut = f"These are the first {len(rows):,} rows. The CSV file has all {len(frame):,}. "
        if note := cut * (len(rows) < len(frame)) + entry.note:
            st.caption(plain(note))
    if pick in keyed:
        show_games(games.selection(keyed[pick]))


def table_columns(columns: Mapping[str, Column | None], rows: Sequence[Row]) -> list[TableColumn]:
    """A column that is empty in every row is left out."""
    return [
        TableColumn(name[0].upper() + name[1:], texts, [*map(column.sort_key, rows)])
        for name, column in columns.items()
        if column and (any(texts := column.texts(rows)) or not rows)
    ]


def download(name: str, columns: Sequence[str], rows: Callable[[], Any]) -> None:
    def content() -> str:
        text = io.StringIO()
        write_csv(text, columns, rows())
        return text.getvalue()

    st.download_button(
        "CSV",
        content,
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _clickable_chart(name: str, plot: Plot) -> None:
    """The data says what is selected. The chart's own selection only reports a click.

    Each click gives the chart a new key, which clears that, so the same row can be clicked again.
    """
    clicks = f"clicks-{name}"
    widget = f"chart-{name}-{st.session_state.get(clicks, 0)}"

    def clicked() -> None:
        state = st.session_state
        rows = [point["row"] for point in state[widget]["selection"].get("pick") or ()]
        # Until the page is drawn whole, the browser repeats the click with each further request.
        if state.get("last click") == (widget, rows):
            return
        state["last click"], state[clicks] = (widget, rows), state.get(clicks, 0) + 1
        for row in rows:
            select_row(row)

    spec: dict[str, Any] = plot.with_data() | {"padding": _PADDING}
    *drawn, target = spec["layer"]
    clickable = {"params": [_PICK], "mark": target["mark"] | {"cursor": "pointer"}}
    spec["layer"] = [*drawn, target | clickable]
    st.vega_lite_chart(spec=spec, width="stretch", key=widget, on_select=clicked)


def plain_chart(plot: Plot) -> None:
    """For figures that have no stored games behind them."""
    st.vega_lite_chart(spec=plot.with_data() | {"padding": _PADDING}, width="stretch")


def _row_menu(name: str, title: str, selections: Mapping[str, Selection]) -> None:
    """The way to a chart's games by keyboard."""
    widget, pick = f"rows-{name}", query_param("pick")
    shown = pick if pick in selections else None
    st.selectbox(
        plain(f"List the games behind: {title}"),
        selections,
        index=None,
        format_func=lambda key: selections[key].title,
        key=widget,
        on_change=hold_widget(widget, shown, lambda key: change_filter(pick=key)),
        placeholder="Click the chart, or choose here, to list games",
        label_visibility="collapsed",
    )
