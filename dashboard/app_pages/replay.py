"""Any game, on a card table: a logged one, an imported one, or one of a user's own deal."""

import streamlit as st

from dashboard.replay.choice import (
    Choice,
    ShownGame,
    can_play_here,
    game_of_own_deal,
    game_of_seed,
    has_played,
    imported_game,
)
from dashboard.replay.menus import chosen_game, own_deal_form
from dashboard.widgets.address import query_param
from dashboard.widgets.data import load, say_no_player_has_played
from dashboard.widgets.menus import menu_row
from dashboard.widgets.text import explain, plain
from pipeline import StoreError
from pipeline.analyses.queries import stored_pairings
from pipeline.wording import player_name
from sim import InputError
from sim.rules import rules_in_words

_KEYS = (
    "Left and Right step one move, Up and Down ten, Home and End jump, and Space plays or pauses."
)
_NOTATION = (
    "In a move, t1 is the first column, w the waste, f the foundations, k those that are built "
    "down, and c1 the first cell."
)


def show(game: ShownGame, rival: ShownGame | None = None) -> None:
    # These wait for Numba, which a wrong link need not.
    from dashboard.replay.playing import play_on
    from dashboard.replay.watching import watch, watch_both

    if query_param("play"):
        play_on(game.game, game.address)
    elif rival:
        watch_both([game, rival])
    else:
        watch(game)
    about = rules_in_words(game.game.start.rules), _KEYS, _NOTATION
    st.expander("The rules and the keys").markdown("\n\n".join(map(plain, about)))


def link_back(page: str, title: str, **address: str) -> None:
    with menu_row("menus-replay"):
        st.page_link(page, label=f"← {title}", query_params=address)
        own_deal_form()


def show_game_of_a_seed() -> None:
    pairings = load(stored_pairings)
    if not (pairings or query_param("seed")):
        say_no_player_has_played()
        own_deal_form()
        return
    choice = chosen_game(pairings)
    game, rival = game_of_seed(choice), choice.rival
    if rival is None:
        show(game)
    elif has_played(rival, choice.seed) or can_play_here(rival.strategy):
        show(game, game_of_seed(Choice(rival, choice.seed, choice.pairing)))
    else:
        news = (
            f"{player_name(rival.strategy)} has not played this deal, so this game is shown alone. "
            "Use the Find menu to pick a deal that both have played."
        )
        show(game._replace(news=news))


try:
    if name := query_param("imported"):
        link_back("app_pages/imported.py", "Your games", name=name)
        show(imported_game())
    elif query_param("deal") or query_param("pysol"):
        link_back("app_pages/replay.py", "The stored games")
        show(game_of_own_deal())
    else:
        show_game_of_a_seed()
except (InputError, StoreError) as error:
    explain("That game cannot be shown. Choose another, or:", str(error))
