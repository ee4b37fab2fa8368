"""The store's figures, cached until the store changes, and shared by all viewers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st
from duckdb import DuckDBPyConnection

from dashboard._widgets.text import explain
from pipeline import StoreError
from pipeline._store import Fault, Folder, Snapshot, explaining_damage, open_views, store_revision
from sim import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_Loader = Callable[Concatenate[DuckDBPyConnection, Arguments], Result]


def begin_page() -> None:
    """Fix the moment that the page shows, so that its figures agree while a run is writing."""
    with _explained():
        st.session_state["revision"] = store_revision(Folder())


def load(
    analysis: _Loader[Arguments, Result], /, *arguments: Arguments.args, **named: Arguments.kwargs
) -> Result:
    """If the store cannot be read, this says why and ends the page."""
    with _explained():
        name = f"{analysis.__module__}.{analysis.__name__}"
        return _cached(
            analysis, name, arguments, named, str(Folder()), st.session_state["revision"]
        )


def load_uncached(
    analysis: _Loader[Arguments, Result], /, *arguments: Arguments.args, **named: Arguments.kwargs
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


def page_snapshot() -> Snapshot:
    with _explained():
        return _snapshot(str(Folder()), st.session_state["revision"])


def known_faults() -> list[Fault]:
    with _explained():
        return _known_faults(str(Folder()), st.session_state["revision"])


@st.cache_data(max_entries=3, ttl=60, show_spinner=False)
def _known_faults(data: str, revision: object) -> list[Fault]:
    return _snapshot(data, revision).known_faults()


@st.cache_resource(max_entries=3, show_spinner=False)
def _snapshot(data: str, revision: object) -> Snapshot:
    return Snapshot.take(Folder(data))


@st.cache_resource(max_entries=3, show_spinner=False)
def _connection(data: str, revision: object) -> DuckDBPyConnection:
    return open_views(_snapshot(data, revision))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (InputError, StoreError, OSError) as error:
        explain("That cannot be shown.", str(error))
        st.stop()
