"""Components that run in the browser, from scripts and styles kept beside the Python."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_SHARED = Path(__file__).with_name("dom.js")


def component(name: str, folder: Path, scripts: Sequence[str], styles: str | None = None) -> Any:
    """A function that puts the component on the page. Its scripts are joined into one module."""
    js = "\n".join(_read(path) for path in (_SHARED, *(folder / script for script in scripts)))
    return st.components.v2.component(name, js=js, css=styles and _read(folder / styles))


@cache
def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
