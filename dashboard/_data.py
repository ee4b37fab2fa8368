"""The store's figures, cached until the store changes."""

import polars as pl
import streamlit as st

from pipeline import StoreError, win_rates, winnability
from pipeline._store.folder import Folder
from pipeline._store.snapshot import Snapshot
from pipeline._store.views import explaining_damage, open_views
from sim import InputError

_ANALYSES = {"win_rates": win_rates, "winnability": winnability}


def load(analysis: str) -> pl.DataFrame:
    """If the store cannot be read, this says why and ends the page."""
    folder = Folder()
    try:
        return _analyse(analysis, str(folder), folder.revision())
    except (InputError, StoreError, OSError) as error:
        st.error("The store cannot be read.")
        st.code(str(error), language=None, wrap_lines=True)
        st.stop()


@st.cache_data(max_entries=8, show_spinner="Reading the store...")
def _analyse(analysis: str, data: str, revision: object) -> pl.DataFrame:
    with explaining_damage(), open_views(Snapshot.take(Folder(data))) as connection:
        return _ANALYSES[analysis](connection)
