"""The page's address, which is the only record of its filters and its selection."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pipeline.analyses.options import spec_from
from pipeline.store.labels import find_label
from sim import Rules

#: The keys that say which games are listed. Any change of filter clears them.
SELECTION = ("pick", "shown")


def query_param(key: str) -> str | None:
    return st.query_params.get(key) or None


def navigate(**changes: object) -> None:
    """Change the address in one step, which makes one entry in the history. None removes a key."""
    keys = st.query_params.to_dict() | changes
    st.query_params.from_dict({key: str(value) for key, value in keys.items() if value is not None})


def change_filter(**changes: object) -> None:
    navigate(**dict.fromkeys(SELECTION) | changes)


def rules_label(spec: str) -> str:
    return Rules.parse(_with_plus_signs(spec)).label


def rules_as_written(spec: str) -> str:
    """Tidied, but not renamed: `forty-thieves+build=any` does not become `napoleons-exile`."""
    spec = _with_plus_signs(spec)
    return spec_from(Rules.parse(spec.partition("+")[0]).label, Rules.parse(spec).label)


def strategy_label(spec: str, stored: Sequence[str]) -> str:
    """A link names stored strategies and built-in ones. It never makes the server read a file."""
    return find_label(stored, spec if spec in stored else _with_plus_signs(spec), read_files=False)


def _with_plus_signs(spec: str) -> str:
    """In an address typed by hand, each + has become a space."""
    return "+".join(spec.split()) if "=" in spec and "+" not in spec else spec


def select_row(key: str | None) -> None:
    """Select a row of a chart or table. Selecting it again lets it go."""
    change_filter(pick=None if key == query_param("pick") else key)


def hold_widget(key: str, shown: object, on_change: Callable[[Any], None]) -> Callable[[], None]:
    """Set a widget to what the address says, and return the callback for a user's change to it.

    A timer's rerun sends every widget's value, which may be from before the address last changed.
    Taking that for a choice would undo the choice that the user has just made.
    """
    st.session_state[key] = shown

    def changed() -> None:
        context = get_script_run_ctx()
        if context and context.fragment_ids_this_run:
            st.session_state[key] = shown
        else:
            on_change(st.session_state[key])

    return changed
