"""The games behind a selection, in a panel at the bottom of the window, so always in view."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from dashboard._widgets.address import change_filter, navigate, query_param
from dashboard._widgets.data import load
from dashboard._widgets.scripts import component
from dashboard._widgets.text import plain
from pipeline._analyses import GameList, Pairing, list_games
from pipeline._presentation import Row, counted, game_name
from pipeline._store import IMPORTED, is_import

#: For a listing's `link`: where its replays open.
AT_THE_END = {"ply": "end"}
AT_THE_POSTMORTEM = {"postmortem": "1"}

_AT_A_TIME = 12
_MOST_SHOWN = 600


class Listing(NamedTuple):
    """Games to list. `filters` and `order` are those of `list_games`."""

    heading: str
    pairing: Pairing | None  # None for the games of every pairing
    filters: Mapping[str, Any]
    link: Mapping[str, str] = {}  # more for the address of each replay
    order: str = "seed"


class Selection(NamedTuple):
    title: str
    listings: Sequence[Listing]


def show_games(selection: Selection) -> None:
    shown = query_param("shown") or ""
    limit = min(int(shown), _MOST_SHOWN) if re.fullmatch(r"[1-9][0-9]{0,5}", shown) else _AT_A_TIME
    found = [load(list_games, x.pairing, x.filters, limit, x.order) for x in selection.listings]
    with st.bottom, st.container(key="games", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{plain(selection.title)}**", width="stretch")
            if limit < _MOST_SHOWN and any(games.count_of_all > limit for games in found):
                st.button("Show more", on_click=navigate, kwargs={"shown": 4 * limit})
            st.button("Close", on_click=change_filter, icon=":material/close:")
        for column, listing, games in zip(
            st.columns(len(found)), selection.listings, found, strict=True
        ):
            with column:
                _show_listing(listing, games)
        component("reveal", Path(__file__).parent, ["reveal.js"])(
            data={"pick": query_param("pick")}, key="reveal"
        )


def _name_and_address(listing: Listing, game: Row) -> tuple[str, dict[str, str]]:
    rules, strategy, key = game["rules"], game["strategy"], str(game["game"])
    if is_import(strategy):
        return f"Game {key}", {"imported": strategy.removeprefix(IMPORTED), "id": key}
    player = "" if listing.pairing else f"{strategy}, {game_name(rules)}: "
    return f"{player}Seed {key}", {"rules": rules, "strategy": strategy, "seed": key}


def _show_listing(listing: Listing, games: GameList) -> None:
    count, rows = games.count_of_all, games.first_games.to_dicts()
    part = f", with {len(rows)} listed here" if count > len(rows) else ""
    marked = " A flag marks a known fatal move." * any(row["has_fatal_move"] for row in rows)
    st.caption(plain(f"{listing.heading}: {counted(count, 'game')}{part}.{marked}"))
    with st.container(horizontal=True, gap="xxsmall"):
        for game in rows:
            result = f"won in {game['moves']}" if game["won"] else f"{game['home']} home"
            name, address = _name_and_address(listing, game)
            # Where a fatal move is known, the game opens at it.
            examined = game["has_fatal_move"] and "versus" not in " ".join(listing.link)
            link = {k: v for k, v in listing.link.items() if not (examined and k == "ply")}
            if examined:
                link |= AT_THE_POSTMORTEM
            st.page_link(
                "_pages/replay.py",
                label=plain(f"{name}, {result}"),
                icon=":material/flag:" if game["has_fatal_move"] else ":material/play_circle:",
                query_params=address | link,
            )
