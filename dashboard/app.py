"""The dashboard's pages."""

import streamlit as st

st.set_page_config(page_title="Thieves Lab", layout="wide")
st.navigation([st.Page("_pages/win_rates.py", title="Win rates", default=True)]).run()
