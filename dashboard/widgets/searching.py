"""Long searches, each in a thread of its own, so that no page waits for one."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import streamlit as st

from dashboard.widgets.text import plain
from sim.solving.limits import Progress

#: The budget of the quick search that a page waits for, before a deep one starts.
AT_ONCE = 50_000
_MOST_AT_ONCE = 2  # each may take up to 1 GB
_ABANDONED_SECONDS = 30  # with no page asking about it
_MOST_ANSWERS = 200

# Streamlit imports this module once, so all viewers share these.
_turns = threading.BoundedSemaphore(_MOST_AT_ONCE)
_answers: dict[Hashable, Any] = {}


class _StoppedError(Exception):
    pass


class _Search:
    def __init__(self, question: Hashable, work: Callable[[Progress], Any]) -> None:
        self.question, self.cancelled = question, False
        self.words, self.share = "waiting for other viewers' searches to end", 0.0
        self.last_asked = time.monotonic()
        self.error: Exception | None = None
        self.draft = self.shown_draft = None  # if the work yields them, ahead of its answer
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self.thread.start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            while not _turns.acquire(timeout=0.5):
                self._report(self.words, 0)
            try:
                self._report("starting. The first time takes longer, because it has to compile", 0)
                found = work(self._report)
                for draft in found if isinstance(found, Iterator) else [found]:
                    self.draft = draft
                _answers[self.question] = self.draft
            finally:
                _turns.release()
            for oldest in list(_answers)[:-_MOST_ANSWERS]:
                _answers.pop(oldest, None)
        except _StoppedError:
            pass
        except Exception as error:
            self.error = error

    def has_news(self) -> bool:
        return self.draft is not self.shown_draft

    def _report(self, words: str, share: float) -> None:
        if self.cancelled or time.monotonic() > self.last_asked + _ABANDONED_SECONDS:
            raise _StoppedError
        self.words, self.share = words, share


def deep_answer(question: Hashable) -> Any:
    """What a search has found, for this viewer or another; None if none has finished."""
    return _answers.get(question)


def latest_draft() -> Any:
    """Of this viewer's search. The page is drawn again whenever there is a new one."""
    search = st.session_state.get("search")
    return search and search.shown_draft


def ask(
    question: Hashable, work: Callable[[Progress], Any] | None, doing: str = "Searching"
) -> bool:
    """Search in the background unless this viewer has cancelled that, and say whether it is on.

    Call it once on each drawing of the page. With no `work`, it ends any search of this viewer's.
    """
    state, search = st.session_state, st.session_state.get("search")
    if search and (search.question != question or not work or not search.thread.is_alive()):
        state.pop("search").cancelled = True
        if search.error:
            state["given up"] = search.question
            st.error(plain(f"The search failed: {search.error}"))
    is_wanted = question not in _answers and state.get("given up") != question
    if work and is_wanted and "search" not in state:
        state["search"] = _Search(question, work)
    with st.container():  # which is always there, so that the table keeps its place on the page
        if "search" in state:
            state["search"].shown_draft = state["search"].draft
            _show_progress(doing)
    return "search" in state


def allow_again() -> None:
    """After Cancel, a viewer who asks again gets a new search."""
    st.session_state.pop("given up", None)


@st.fragment(run_every=1)
def _show_progress(doing: str) -> None:
    search = st.session_state.get("search")
    if search is None or not search.thread.is_alive() or search.has_news():
        st.rerun()
    search.last_asked = time.monotonic()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(search.share, plain(f"{doing}: {search.words}."))
        # A callback runs first, so the click counts even if the page is about to be drawn again.
        st.button("Cancel", on_click=_cancel)


def _cancel() -> None:
    if search := st.session_state.pop("search", None):
        search.cancelled = True
        st.session_state["given up"] = search.question
