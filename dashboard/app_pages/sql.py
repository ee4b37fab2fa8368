"""Users' own queries, which can only read the views."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from dashboard.widgets.address import navigate, query_param
from dashboard.widgets.data import has_imports, load, say_no_player_has_played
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
#: The columns that name a game, each with its key in the address of a replay. The last is the link.
_GAME_COLUMNS = (
    {"rules": "rules", "strategy": "strategy", "seed": "seed"},
    {"name": "imported", "id": "id"},
)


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


def replay_address(row: Mapping[str, Any], naming: Mapping[str, str]) -> str | None:
    game = {key: row[column] for column, key in naming.items()}
    ply = {} if row.get("ply") is None else {"ply": row["ply"]}
    return None if None in game.values() else f"replay?{urlencode(game | ply)}"


def draw_result(result: QueryResult) -> None:
    columns, rows, cut = result
    links = None
    count = (
        f"The first {len(rows):,} rows. For all, use thieves sql."
        if cut
        else f"{counted(len(rows), 'row')}."
    )
    if naming := next((keys for keys in _GAME_COLUMNS if keys.keys() <= set(columns)), None):
        named = (dict(zip(columns, row, strict=True)) for row in rows)
        linked = list(naming)[-1]
        links = columns.index(linked), [replay_address(row, naming) for row in named]
        count += f" Click the {linked} of a game to replay it."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(count, width="stretch")
        download("query", columns, lambda: rows)
    shown = [table_column(name, [row[n] for row in rows]) for n, name in enumerate(columns)]
    data_table("query", shown, links=links)


st.header("Ask your own question", anchor=False)
if not (load(stored_pairings) or has_imports()):
    say_no_player_has_played()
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
            f"{MAX_ROWS:,} rows. A row links to its replay if it has rules, strategy and seed, "
            "or an import's name and id."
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
