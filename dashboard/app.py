"""The dashboard's pages."""

from pathlib import Path

import streamlit as st

from dashboard.widgets.data import begin_page, follow_the_store, page_snapshot, show_store_status
from dashboard.widgets.refining import show_run_control

PAGES = {
    "overview": ("Overview", ""),
    "design": ("Design", "design"),
    "rules": ("Rule options", "rules"),
    "strategies": ("Strategies", "strategies"),
    "dead_ends": ("Dead ends", "dead-ends"),
    "claims": ("Claims", "claims"),
    "imported": ("Your games", "your-games"),
    "replay": ("Replay", "replay"),
    "runs": ("Runs", "runs"),
    "sql": ("SQL", "sql"),
}
#: Drawing these again would interrupt the user, so they offer to when new games arrive.
_REFRESHED_ON_REQUEST = ("design", "replay", "sql")

st.set_page_config(layout="wide")
pages = [
    st.Page(f"app_pages/{name}.py", title=title, url_path=path or None, default=not path)
    for name, (title, path) in PAGES.items()
]
page = st.navigation(pages, position="top")
st.set_page_config(page_title=f"{page.title} · Thieves Lab")
st.html(Path(__file__).with_name("page.css"))
begin_page()
with st.container(key="follow"):
    follow_the_store(page.url_path not in _REFRESHED_ON_REQUEST or not page_snapshot().shards)
show_store_status()
if page.url_path not in _REFRESHED_ON_REQUEST:
    show_run_control()
page.run()
