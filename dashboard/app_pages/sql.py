"""Users' own queries, which can only read the views."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from dashboard.widgets.address import navigate, query_param
from dashboard.widgets.data import load, say_store_is_empty
from dashboard.widgets.figures import TableColumn, data_table, download
from dashboard.widgets.text import explain
from pipeline.analyses.history import view_columns
from pipeline.analyses.queries import stored_pairings
from pipeline.presentation.suggestions import SQL_EXAMPLES
from pipeline.store.guarded_queries import (
    MAX_MEMORY,
    MAX_QUERY_LENGTH,
    MAX_ROWS,
    MAX_SECONDS,
    QueryResult,
    run_guarded,
)
from pipeline.store.places import Folder
from pipeline.store.query_results import as_text
from pipeline.wording import counted
from sim import InputError

_LONGEST_ADDRESS = 50_000  # characters; the server refuses a much longer one
_GAME_COLUMNS = ("rules", "strategy", "seed")


def run_query_text(query: str) -> None:
    """A query runs afresh each time that it is asked for."""
    st.session_state["sql"] = query
    st.session_state.pop("sql-result", None)
    too_long = len(query) > MAX_QUERY_LENGTH or len(urlencode({"q": query})) > _LONGEST_ADDRESS
    st.session_state["sql-too-long"] = too_long
    st.session_state["sql-address"] = None if too_long else query or None
    navigate(query=st.session_state["sql-address"])


def fill_editor(query: str | None) -> None:
    """With the query in the address if that has changed. Else it keeps what was last typed."""
    state = st.session_state
    if query and query != state.get("sql-address"):
        state["sql"] = query
    state["sql-address"] = query
    state.setdefault("sql", next(iter(SQL_EXAMPLES.values())))


def result_of(query: str) -> QueryResult | str:
    """The rows, or else a message. It is kept until the query is run again or the store changes."""
    asked = query, st.session_state["revision"]
    if st.session_state.get("sql-result", [None])[0] != asked:
        result: QueryResult | str
        try:
            with st.spinner("Running the query..."):
                result = run_guarded(Folder(), query)
        except InputError as error:
            result = str(error)
        st.session_state["sql-result"] = asked, result
    return st.session_state["sql-result"][1]


def table_column(name: str, values: list[Any]) -> TableColumn:
    texts = list(map(as_text, values))
    is_number = all(value is None or type(value) in (int, float) for value in values)
    return TableColumn(name, texts, values if is_number else texts)


def draw_result(result: QueryResult) -> None:
    columns, rows, cut = result
    links = None
    count = (
        f"The first {len(rows):,} rows. For all, use thieves sql."
        if cut
        else f"{counted(len(rows), 'row')}."
    )
    if set(_GAME_COLUMNS) <= set(columns):
        games = ({key: row[columns.index(key)] for key in _GAME_COLUMNS} for row in rows)
        addresses = [
            None if None in game.values() else f"replay?{urlencode(game)}" for game in games
        ]
        links, count = (
            (columns.index("seed"), addresses),
            f"{count} Click a seed to replay its game.",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(count, width="stretch")
        download("query", columns, lambda: rows)
    shown = [table_column(name, [row[n] for row in rows]) for n, name in enumerate(columns)]
    data_table("query", shown, links=links)


st.header("Ask your own question", anchor=False)
if not load(stored_pairings):
    say_store_is_empty()
main, aside = st.columns([5, 2], gap="large")
with main:
    fill_editor(query := query_param("query"))
    st.text_area("DuckDB SQL", key="sql", height=190, persist_state="session")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "Run",
            type="primary",
            shortcut="Ctrl+Enter",
            on_click=lambda: run_query_text(st.session_state["sql"]),
        )
        st.caption(
            f"A query can only read the views, within {MAX_SECONDS} s, {MAX_MEMORY / 1e9:g} GB and "
            f"{MAX_ROWS:,} rows. A row with rules, strategy and seed links to its replay."
        )
    if st.session_state.pop("sql-too-long", False):
        explain("The query did not run.", "It is too long for this page. Run it with thieves sql.")
    elif query:
        if isinstance(result := result_of(query), str):
            explain("The query did not run.", result)
        else:
            draw_result(result)
with aside:
    st.markdown("**Examples**")
    with st.container(gap=None):
        for title, example in SQL_EXAMPLES.items():
            st.button(title, on_click=run_query_text, args=(example,), type="tertiary")
    st.markdown("**Views and their columns**")
    with st.container(gap="xsmall"):
        for view, columns in load(view_columns).iter_rows():
            st.expander(f"`{view}`").code("\n".join(columns), language=None)
