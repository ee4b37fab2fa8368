"""The store's figures, cached until the store changes, and shared by all viewers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st
from duckdb import DuckDBPyConnection

from dashboard.widgets.text import explain, plain, what_to_run
from pipeline import StoreError
from pipeline.analyses.queries import stored_pairings
from pipeline.presentation.names import strategy_name
from pipeline.store.damage import FILES_REPLACED, Fault, describe_faults
from pipeline.store.labels import IMPORTED
from pipeline.store.manifest import Snapshot, store_revision
from pipeline.store.places import Folder
from pipeline.store.run_records import last_refusal
from pipeline.store.views import explaining_damage, open_views
from pipeline.wording import counted
from sim import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_Loader = Callable[Concatenate[DuckDBPyConnection, Arguments], Result]
_WATCH_SECONDS = 5
ENDED_BADLY = {
    "failed": "failed",
    "crashed": "stopped without warning",
    "interrupted": "was interrupted",
}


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
        if FILES_REPLACED in str(error):
            st.rerun()  # a run has merged the files that this page was reading
        explain("That cannot be shown.", str(error))
        st.stop()


def show_store_status() -> None:
    snapshot = page_snapshot()
    with st.container(key="store-status"):
        faults = known_faults()
        about_faults = faults and describe_faults(snapshot.place, faults)
        for warning in filter(None, (about_faults, last_refusal(snapshot.place))):
            st.warning(plain(str(warning)), icon=":material/warning:")
        for run in snapshot.last_runs(1):
            played = counted(run.games_played, "game")
            if run.status in ENDED_BADLY:
                words = f"Run {run.run} {ENDED_BADLY[run.status]}, having stored {played}."
                st.warning(plain(f"{words} {run.error or ''}"), icon=":material/warning:")


def has_imports() -> bool:
    return bool(load(stored_pairings, None, IMPORTED))


def say_no_player_has_played() -> None:
    if has_imports():
        lack = "This store has imported games, but none yet by the computer players."
        st.page_link("app_pages/imported.py", label="See your imported games →")
        what_to_run(lack, Folder().command("run"))
    elif any(run.status == "running" for run in page_snapshot().runs):
        st.info("The first games will appear here as soon as they are stored.")
    else:
        what_to_run("There are no games here yet.", Folder().command("run"))


@st.fragment(run_every=_WATCH_SECONDS)
def follow_the_store(by_itself: bool) -> None:
    """When the store changes, draw the page again, or else offer to."""
    changed = store_revision(Folder()) != st.session_state["revision"]
    if changed and (by_itself or st.button("The store has changed. Refresh", key="refresh")):
        st.rerun()


def stored_strategy_name(label: str) -> str:
    players = page_snapshot().catalog.strategies
    return strategy_name(label, any(player.peeks for player in players if player.label == label))
