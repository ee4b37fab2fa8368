"""Putting text on a page. Labels and study names are users' own, and must stay text."""

import re

import streamlit as st


def plain(text: str) -> str:
    """Text that Markdown shows just as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", _escaped, text)


def _escaped(mark: re.Match[str]) -> str:
    # Streamlit looks for :emoji:, arrows and addresses after unescaping. A word joiner breaks them.
    return f"\\{mark[0]}\u2060" if mark[0] in ":@<" else f"\\{mark[0]}"


def explain(heading: str, detail: str) -> None:
    st.warning(plain(heading), icon=":material/info:")
    st.code(detail, language=None, wrap_lines=True)


def what_to_run(lack: str, command: str) -> None:
    st.info(plain(f"{lack} To get some, run:"), icon=":material/terminal:")
    st.code(command, language="shell", wrap_lines=True)
