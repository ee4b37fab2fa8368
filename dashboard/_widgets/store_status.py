"""What every page says about the store itself: runs under way or failed, and faulty files."""

import streamlit as st

from dashboard._widgets.data import known_faults, page_snapshot
from dashboard._widgets.text import plain, what_to_run
from pipeline._presentation import counted
from pipeline._store import Folder, describe_faults, last_refusal, store_revision

_WATCH_SECONDS = 5
_ENDED_BADLY = {
    "failed": "failed",
    "crashed": "stopped without warning",
    "interrupted": "was interrupted",
}


def show_store_status() -> None:
    snapshot = page_snapshot()
    with st.container(key="store-status"):
        faults = known_faults()
        about_faults = faults and describe_faults(snapshot.place, faults)
        for warning in filter(None, (about_faults, last_refusal(snapshot.place))):
            st.warning(plain(str(warning)), icon=":material/warning:")
        for run in snapshot.last_runs(1):
            played = counted(run.games_played, "game")
            if run.status == "running":
                planned = f" of {run.games_planned:,}" if run.games_planned else ""
                st.caption(f"Run {run.run} is in progress. It has stored {played}{planned} so far.")
            elif run.status in _ENDED_BADLY:
                words = f"Run {run.run} {_ENDED_BADLY[run.status]}, having stored {played}."
                st.warning(plain(f"{words} {run.error or ''}"), icon=":material/warning:")


def say_store_is_empty() -> None:
    if any(run.status == "running" for run in page_snapshot().runs):
        st.info("The first games will appear here as soon as they are stored.")
    else:
        what_to_run("There are no games here yet.", Folder().command("run"))


@st.fragment(run_every=_WATCH_SECONDS)
def follow_the_store(by_itself: bool) -> None:
    """When the store changes, draw the page again, or else offer to."""
    changed = store_revision(Folder()) != st.session_state["revision"]
    if changed and (by_itself or st.button("The store has changed. Refresh", key="refresh")):
        st.rerun()
