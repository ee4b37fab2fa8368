"""The one control that starts and stops the refining run, and what to say about missing games."""

import os
import subprocess
import threading

import streamlit as st

from dashboard.widgets.data import load, page_snapshot
from dashboard.widgets.text import plain, what_to_run
from pipeline.analyses.rates import win_rates
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import is_rough
from pipeline.presentation.suggestions import refining_helps, suggested_command
from pipeline.store.places import Folder
from pipeline.store.run_records import Run
from pipeline.tasks.running.refining import MOST_NEW_BYTES, REFINING, ask_to_stop
from pipeline.wording import counted
from pipeline.workers.commands import start_command

_HELP = (
    "Plays more games, solves more deals and examines more losses, wherever the figures are "
    f"roughest. It runs at low priority, and adds at most {MOST_NEW_BYTES // 10**9} GB of games."
)
# Streamlit imports this module once, so all viewers share these.
_starting = threading.Lock()
_started: list["subprocess.Popen[str]"] = []


def may_refine() -> bool:
    return not os.environ.get("THIEVES_READ_ONLY")


def show_run_control() -> None:
    snapshot = page_snapshot()
    run = next((run for run in snapshot.last_runs(1) if run.status == "running"), None)
    is_starting = not run and any(process.poll() is None for process in _started)
    if not (run or may_refine()):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="run-control"):
        if run:
            st.progress(*_progress(run))
        elif is_starting:
            st.progress(0, "Starting...")
        else:
            st.button(
                "Refine the figures", on_click=_start, help=_HELP, icon=":material/autorenew:"
            )
        if may_refine() and run and run.study == REFINING:
            st.button("Stop refining", on_click=ask_to_stop, args=(Folder(),))


def _progress(run: Run) -> tuple[float, str]:
    played = counted(run.games_played, "game")
    if run.games_planned:
        share = min(run.games_played / run.games_planned, 1)
        return share, f"Run {run.run} is in progress: {played} of {run.games_planned:,}."
    intervals = load(win_rates).select("low", "high").rows()
    close = sum(not is_rough(*interval) for interval in intervals)
    words = f"{close:,} of {len(intervals):,} win rates are known to within 5 points"
    return close / max(len(intervals), 1), f"Refining: {words}, after {played} more."


def _start() -> None:
    """Its output is not needed, since a run records in the store how it ended."""
    with _starting:
        if may_refine() and all(process.poll() is not None for process in _started):
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            _started[:] = [start_command("refine", f"--data={Folder()}", **quiet)]


def say_what_is_lacking(lack: str, needs: Needs, rules: str, strategy: str | None = None) -> None:
    """Say that refining will play the missing games, or else give the command that will."""
    if may_refine() and refining_helps(needs, rules, strategy):
        st.info(plain(f"Too few games yet. {lack} Refining the figures will change that."))
    else:
        what_to_run(lack, load(suggested_command, needs, rules, strategy))
