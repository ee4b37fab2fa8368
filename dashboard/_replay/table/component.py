"""The card table: a browser component that shows lines of play and passes on what the user does.

It knows no rule of the game. It is sent where each card lies at each ply, and the legal moves.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard._widgets import component

_SCRIPTS = ("cards.js", "felt.js", "pointer.js", "panel.js", "controls.js", "main.js")
_KEY = "card-table"


def card_table(content: Mapping[str, Any], on_action: Callable[[dict[str, Any]], None]) -> None:
    """`on_action` is called, before the page is drawn again, with what the user asked for."""

    def acted() -> None:
        if action := st.session_state[_KEY].get("action"):
            on_action(action)

    mount = component("card_table", Path(__file__).parent, _SCRIPTS, "table.css")
    mount(key=_KEY, data=content, on_action_change=acted)
