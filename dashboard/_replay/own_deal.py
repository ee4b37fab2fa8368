"""The form with which a user brings a deal to the card table."""

import streamlit as st

from dashboard._widgets import navigate, plain, query_param
from sim import InputError, Rules
from sim._parsing import decode_text

_PASTE_HELP = (
    "The whole pack in dealing order, such as AC 10H QS ..., or one pile a line, or our JSON or "
    "Solvitaire's."
)


def own_deal_form() -> None:
    with st.popover("Your own deal", width="stretch"), st.form("own-deal", border=False):
        st.text_input("Rules", query_param("rules") or "forty-thieves", key="own-rules")
        st.text_area("Paste a deal", key="own-text", placeholder=_PASTE_HELP, max_chars=20_000)
        st.file_uploader("Or upload one", key="own-file", max_upload_size=1)
        st.text_input("Or give a PySolFC game number", key="own-pysol", max_chars=30)
        with st.container(horizontal=True):
            st.form_submit_button("Play it", on_click=_open, args=(True,))
            st.form_submit_button("Watch it solved", on_click=_open, args=(False,))
        if fault := st.session_state.pop("own-fault", None):
            st.warning(plain(fault))


def _open(to_play: bool) -> None:
    from sim import Position  # which waits for Numba

    state = st.session_state
    text, file, number = state["own-text"].strip(), state["own-file"], state["own-pysol"].strip()
    try:
        rules = Rules.parse(state["own-rules"])
        if sum(map(bool, (text, file, number))) != 1:
            raise InputError("Fill in exactly one of the three: a deal, a file or a number.")
        if number:
            Position.from_pysol(rules, number)
            deal = {"pysol": number}
        else:
            start, notes = Position._with_notes(
                rules, text or decode_text(file.getvalue(), file.name)
            )
            deal = {"deal": start.to_text()}
            for note in notes:
                st.toast(plain(note), duration="long")
    except InputError as error:
        state["own-fault"] = str(error)
        return
    chosen = {"rules": rules.label, **deal, "play": "deal" if to_play else None}
    navigate(**dict.fromkeys(st.query_params) | chosen)
