"""The store's figures, cached until the store changes, and shared by all viewers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st
from duckdb import DuckDBPyConnection

from dashboard._widgets.text import explain
from pipeline import StoreError
from pipeline._store import Folder, Snapshot, explaining_damage, open_views
from sim import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Analysis = Callable[Concatenate[DuckDBPyConnection, Arguments], Result]
_WATCH_SECONDS = 10


def begin_page() -> None:
    """Fix the moment that the page shows, so that its figures agree while a run is writing."""
    with _explained():
        st.session_state["revision"] = Folder().revision()


@st.fragment(run_every=_WATCH_SECONDS)
def follow_the_store() -> None:
    """Draw the page again when games arrive."""
    if Folder().revision() != st.session_state["revision"]:
        st.rerun()


def load(
    analysis: Analysis[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs
) -> Result:
    """If the store cannot be read, this says why and ends the page."""
    with _explained():
        name = f"{analysis.__module__}.{analysis.__name__}"
        return _cached(
            analysis, name, arguments, named, str(Folder()), st.session_state["revision"]
        )


def load_uncached(
    analysis: Analysis[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs
) -> Result:
    with _explained(), explaining_damage():
        shared = _connection(str(Folder()), st.session_state["revision"])
        with shared.cursor() as cursor:  # threads that share a connection get wrong results
            return analysis(cursor, *arguments, **named)


@st.cache_data(max_entries=500, show_spinner=False)
def _cached(
    _analysis: Callable[..., Any],
    name: str,
    arguments: tuple[Any, ...],
    named: dict[str, Any],
    data: str,
    revision: object,
) -> Any:
    return load_uncached(_analysis, *arguments, **named)


@st.cache_resource(max_entries=3, show_spinner=False)
def _connection(data: str, revision: object) -> DuckDBPyConnection:
    return open_views(Snapshot.take(Folder(data)))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (InputError, StoreError, OSError) as error:
        explain("That cannot be shown.", str(error))
        st.stop()
