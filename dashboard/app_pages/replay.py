"""Any game, on a card table: a logged one, an imported one, or one of a user's own deal."""

import streamlit as st

from dashboard.replay.choice import has_played
from dashboard.replay.menus import chosen_game, own_deal_form
from dashboard.widgets.address import query_param
from dashboard.widgets.data import load, say_store_is_empty
from dashboard.widgets.text import explain
from pipeline import StoreError
from pipeline.analyses.queries import stored_pairings
from sim import InputError


def show_other_game(link_back: str, title: str, **address: str) -> None:
    from dashboard.replay.choice import game_of_own_deal, imported_game
    from dashboard.replay.playing import play_on
    from dashboard.replay.watching import watch_other

    left, right = st.columns([5, 1], vertical_alignment="center")
    left.page_link(link_back, label=f"← {title}", query_params=address)
    with right:
        own_deal_form()
    other = imported_game() if query_param("imported") else game_of_own_deal()
    if query_param("play"):
        play_on(other.game, other.address)
    else:
        watch_other(other)


def show_game_of_a_seed() -> None:
    pairings = load(stored_pairings)
    if not pairings:
        say_store_is_empty()
        own_deal_form()
        return
    choice = chosen_game(pairings)

    # These wait for Numba, which a wrong link need not.
    from dashboard.replay.choice import can_play_here, unlogged_game
    from dashboard.replay.playing import play_on
    from dashboard.replay.watching import stored_game_of, watch, watch_other

    is_stored = has_played(choice.pairing, choice.seed) or not can_play_here(
        choice.pairing.strategy
    )
    other = None if is_stored else unlogged_game(choice)
    if query_param("play"):
        play_on(other.game if other else stored_game_of(choice), choice.address())
    elif other:
        watch_other(other)
    else:
        watch(choice)


try:
    if name := query_param("imported"):
        show_other_game("app_pages/imported.py", "Your games", name=name)
    elif query_param("deal") or query_param("pysol"):
        show_other_game("app_pages/replay.py", "The stored games")
    else:
        show_game_of_a_seed()
except (InputError, StoreError) as error:
    explain("That game cannot be shown. Choose another above, or:", str(error))
