"""The store's figures, cached until the store changes."""

import polars as pl
import streamlit as st

from pipeline import StoreError, connect, win_rates
from pipeline._store.folder import Folder
from pipeline._store.views import explaining_damage
from sim import InputError


def load_win_rates() -> pl.DataFrame:
    """If the store cannot be read, this says why and ends the page."""
    folder = Folder()
    try:
        return _win_rates(str(folder), folder.revision())
    except (InputError, StoreError, OSError) as error:
        st.error("The store cannot be read.")
        st.code(str(error), language=None, wrap_lines=True)
        st.stop()


@st.cache_data(max_entries=4, show_spinner="Reading the store...")
def _win_rates(data: str, revision: object) -> pl.DataFrame:
    with explaining_damage(), connect(data) as connection:
        return win_rates(connection)
