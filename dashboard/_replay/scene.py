"""What the card table is to show."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from dashboard._replay.table.component import card_table
from dashboard._widgets import navigate, query_param
from pipeline._store import Folder, Snapshot, game_of_row, stored_game
from sim import Game, Rules
from sim._parsing import read_number

#: What the user asked for: its name under `do`, the `ply` that was showing, and any details.
Action = dict[str, Any]


@st.cache_resource(max_entries=50, show_spinner=False)
def logged_game(data: str, rules: str, strategy: str, seed: int) -> Game:
    """By labels alone, so that no link can make the server read a strategy's file."""
    return game_of_row(stored_game(Snapshot.take(Folder(data)), Rules.parse(rules), strategy, seed))


def ply_in_address(last: int, otherwise: int) -> int:
    ply = query_param("ply")
    if ply is None:
        return otherwise
    return last if ply == "end" else read_number(ply, "The ply", 0, last, " in this game")


def show_table(
    games: Sequence[Mapping[str, Any]],
    address: Mapping[str, str],
    ply: int,
    actions: Mapping[str, str],
    on_action: Callable[[Action], None],
    **more: Any,
) -> None:
    """Show the games at `ply`. From then on the table keeps its own ply, and writes it with
    `address` into the browser's address bar, so that stepping needs no word to the server.
    """

    def answer(action: Action) -> None:
        st.session_state["answers"] = st.session_state.get("answers", 0) + 1
        on_action(action)

    deals = [(game["cards"], game["piles"]) for game in games]
    content = {
        "games": games,
        "deals": zlib.crc32(repr(deals).encode()),
        "answers": st.session_state.get("answers", 0),
        "address": address,
        "ply": ply,
        "actions": list(actions.items()),
    }
    card_table(content | more, answer)


def go_to(address: Mapping[str, str], **changes: object) -> None:
    """From the table's own address, which the server's copy may lag behind."""
    navigate(**{**dict.fromkeys(st.query_params), **address, **changes})
