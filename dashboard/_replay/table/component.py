"""The card table: a browser component that shows lines of play and passes on what the user does.

It knows no rule of the game. It is sent where each card lies at each ply, and the legal moves.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_SCRIPTS = ("dom.js", "felt.js", "pointer.js", "panel.js", "main.js")
_KEY = "card-table"


@cache
def _sources() -> dict[str, str]:
    def read(name: str) -> str:
        return Path(__file__).with_name(name).read_text(encoding="utf-8")

    return {"js": "\n".join(map(read, _SCRIPTS)), "css": read("table.css")}


def card_table(content: Mapping[str, Any], on_act: Callable[[dict[str, Any]], None]) -> None:
    """`on_act` is called, before the page is drawn again, with what the user asked for."""

    def acted() -> None:
        if act := st.session_state[_KEY].get("act"):
            on_act(act)

    mount = st.components.v2.component("card_table", js=_sources()["js"], css=_sources()["css"])
    dark = st.context.theme.type == "dark"
    mount(key=_KEY, data={**content, "dark": dark}, on_act_change=acted)
