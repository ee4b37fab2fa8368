"""The dashboard's pages."""

import streamlit as st

from dashboard._widgets import begin_page

PAGES = {
    "overview": ("Overview", ""),
    "rules": ("Rule options", "rules"),
    "strategies": ("Strategies", "strategies"),
    "dead_ends": ("Dead ends", "dead-ends"),
    "claims": ("Claims", "claims"),
    "replay": ("Replay", "replay"),
    "runs": ("Runs", "runs"),
    "sql": ("SQL", "sql"),
}
# Streamlit's margins would push the card table off a laptop's screen.
_MARGINS = "[data-testid=stMainBlockContainer] {padding: 4.25rem 2rem 4rem; max-width: 1500px}"
# A page is drawn again whenever games arrive, and would fade each time.
_NO_FADING = "[data-stale=true] {opacity: 1 !important}"

st.set_page_config(layout="wide")
pages = [
    st.Page(f"_pages/{name}.py", title=title, url_path=path or None, default=not path)
    for name, (title, path) in PAGES.items()
]
page = st.navigation(pages, position="top")
st.set_page_config(page_title=f"{page.title} · Thieves Lab")
st.html(f"<style>{_MARGINS} {_NO_FADING}</style>")
begin_page()
page.run()
