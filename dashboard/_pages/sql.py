"""Users' own queries, which can only read the views."""

import polars as pl
import streamlit as st

from dashboard._widgets import download, explain, load, navigate, query_param, what_to_run
from pipeline._analyses import stored_pairings, view_columns
from pipeline._presentation import SQL_EXAMPLES
from pipeline._store import MAX_MEMORY, MAX_ROWS, MAX_SECONDS, Folder, Result, as_text, run_guarded
from sim import InputError

_EXACT_IN_A_BROWSER = 2**53


@st.cache_data(max_entries=8, show_spinner="Running the query...")
def result_of(query: str, data: str, revision: object) -> Result:
    return run_guarded(Folder(data), query)


def as_column(values: list[object]) -> pl.Series:
    """Numbers stay numbers, to sort by, unless a browser would round them."""
    kinds = {type(value) for value in values if value is not None}
    large = any(isinstance(v, int) and abs(v) > _EXACT_IN_A_BROWSER for v in values)
    if kinds <= {int, float} and not large:
        return pl.Series(values, dtype=pl.Float64 if float in kinds else pl.Int64)
    return pl.Series([None if v is None else as_text(v) for v in values], dtype=pl.String)


def draw_result(query: str) -> None:
    try:
        columns, rows, cut = result_of(query, str(Folder()), st.session_state["revision"])
    except InputError as error:
        explain("The query did not run.", str(error))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        count = (
            f"The first {len(rows):,} rows. For all, use thieves sql."
            if cut
            else f"{len(rows):,} rows."
        )
        st.caption(count, width="stretch")
        download("query", columns, lambda: rows)
    frame = {name: as_column([row[n] for row in rows]) for n, name in enumerate(columns)}
    st.dataframe(pl.DataFrame(frame), hide_index=True, placeholder="")


st.header("Ask your own question", anchor=False)
if not load(stored_pairings):
    what_to_run("There are no games here yet.", Folder().command("run"))
main, aside = st.columns([5, 2], gap="large")
with main:
    query = query_param("query")
    if st.session_state.get("shown-query", "") != query or "sql" not in st.session_state:
        st.session_state["sql"] = query or next(iter(SQL_EXAMPLES.values()))
        st.session_state["shown-query"] = query
    with st.form("query", border=False):
        st.text_area("DuckDB SQL", key="sql", height=190)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button(
                "Run", type="primary", on_click=lambda: navigate(query=st.session_state["sql"])
            )
            st.caption(
                f"It can only read the views, within {MAX_SECONDS} s, {MAX_MEMORY / 1e9:g} GB and "
                f"{MAX_ROWS:,} rows."
            )
    st.html("<style>textarea {font-family: 'Source Code Pro', monospace !important}</style>")
    if query:
        draw_result(query)
with aside:
    st.markdown("**Examples**")
    with st.container(gap=None):
        for title, recipe in SQL_EXAMPLES.items():
            st.button(title, on_click=navigate, kwargs={"query": recipe}, type="tertiary")
    st.markdown("**Views**")
    with st.container(gap="xsmall"):
        for view, columns in load(view_columns).iter_rows():
            st.expander(f"`{view}`").code("\n".join(columns), language=None)
