"""Putting things on a page: text, which may be a user's own and must stay text, and scripts."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from pipeline.presentation.names import describe_strategy
from pipeline.wording import player_name

STILL_COUNTING = ":gray-badge[:material/hourglass_top: still counting]"
ASKING_THE_SOLVER = "Asking the solver. The first time takes longer, because it has to compile..."
_SHARED = Path(__file__).with_name("dom.js")


def plain(text: str) -> str:
    """Text that Markdown shows just as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", _escaped, text)


def _escaped(mark: re.Match[str]) -> str:
    before_space = mark.string[mark.end() : mark.end() + 1] == " " and mark[0] == ":"
    # Streamlit looks for :emoji:, arrows and addresses after unescaping. A word joiner breaks them.
    return f"\\{mark[0]}\u2060" if mark[0] in ":@<" and not before_space else f"\\{mark[0]}"


def headline(figure: str, sentence: str, is_rough: bool = False) -> None:
    """A page's answer to its question. The sentence continues from the figure."""
    with st.container(key="headline"):
        st.markdown(f"**{plain(figure)}** {plain(sentence)} {STILL_COUNTING * is_rough}")


def explain(heading: str, detail: str) -> None:
    st.warning(plain(heading), icon=":material/info:")
    st.code(detail, language=None, wrap_lines=True)


def what_to_run(lack: str, command: str) -> None:
    st.info(plain(f"{lack} To change that, run:"), icon=":material/terminal:")
    st.code(command, language="shell", wrap_lines=True)


def about_strategies(labels: Iterable[str]) -> str:
    """Markdown with a line on each, which starts with its name in bold."""
    lines = {player_name(label): describe_strategy(label) for label in labels}
    return "  \n".join(
        f"**{plain(name)}**{plain(line.removeprefix(name))}" for name, line in lines.items()
    )


def component(name: str, folder: Path, scripts: Sequence[str], styles: str | None = None) -> Any:
    """A function that puts the component on the page. Its scripts are joined into one module."""
    js = "\n".join(_read(path) for path in (_SHARED, *(folder / script for script in scripts)))
    return st.components.v2.component(name, js=js, css=styles and _read(folder / styles))


@cache
def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
