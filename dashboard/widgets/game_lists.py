"""The games behind a selection, in a panel at the bottom of the window, so always in view."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from dashboard.widgets.address import change_filter, navigate, query_param
from dashboard.widgets.data import load, stored_strategy_name
from dashboard.widgets.text import component, plain
from pipeline.analyses.games import GameList, list_games, rival_filters
from pipeline.analyses.options import spec_from
from pipeline.analyses.queries import Pairing
from pipeline.presentation.cells import Row
from pipeline.presentation.names import game_name
from pipeline.store.labels import IMPORTED, is_import
from pipeline.wording import counted, player_name
from sim.families import CAUSES

#: For a listing's `link`: where its replays open.
AT_THE_END = {"ply": "end"}
AT_THE_POSTMORTEM = {"postmortem": "1"}
_VERDICTS = {"winnable": "Proved winnable", "unwinnable": "Proved unwinnable", "unknown": "Unknown"}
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
    player = "" if listing.pairing else f"{player_name(strategy)}, {game_name(rules)}: "
    return f"{player}Seed {key}", {"rules": rules, "strategy": strategy, "seed": key}


def _show_listing(listing: Listing, games: GameList) -> None:
    count, rows = games.count_of_all, games.first_games.to_dicts()
    part = f", with {len(rows)} listed here" if count > len(rows) else ""
    marked = " A flag marks a known fatal move." * any(row["has_fatal_move"] for row in rows)
    st.caption(plain(f"{listing.heading}: {counted(count, 'game')}{part}.{marked}"))
    with st.container(horizontal=True, gap="xxsmall"):
        for game in rows:
            result = (
                f"won in {game['moves']} moves" if game["won"] else f"{game['home']} cards home"
            )
            name, address = _name_and_address(listing, game)
            link = dict(listing.link)
            if game["has_fatal_move"] and not {"versus", "review"} & {*link}:
                link |= AT_THE_POSTMORTEM
            if game.get("has_winning_line"):
                result, link = "won by the solver", link | AT_THE_POSTMORTEM | {"line": "saving"}
            st.page_link(
                "app_pages/replay.py",
                label=plain(f"{name}, {result}"),
                icon=":material/flag:" if game["has_fatal_move"] else ":material/play_circle:",
                query_params=address | link,
            )


def pairing_of(row: Row) -> Pairing:
    return Pairing(row["rules"], row["strategy"])


def written_link(row: Row) -> dict[str, str]:
    """Has a replay call a variant by its base game and option, as the row does."""
    return {"rules": spec_from(row["base"], row["rules"])} if row.get("base") else {}


def row_game_name(row: Row) -> str:
    return game_name(written_link(row).get("rules") or row["rules"])


def wins_and_losses(row: Row) -> Selection:
    pairing, link = pairing_of(row), written_link(row)
    return Selection(
        f"{stored_strategy_name(pairing.strategy)} playing {row_game_name(row)}",
        [
            Listing("Won", pairing, {"won": True}, link),
            Listing("Lost, nearest misses first", pairing, {"won": False}, link, "most-home"),
        ],
    )


def deals_by_verdict(row: Row) -> Selection:
    """A winnable deal opens at the win that proves it, whichever player made that."""
    anyone, link = Pairing(row["rules"], ""), written_link(row)
    listings = [Listing(text, anyone, {"verdict": key}, link) for key, text in _VERDICTS.items()]
    return Selection(f"Which deals of {row_game_name(row)} can be won", listings)


def only_one_won(
    first: Pairing, second: Pairing, headings: tuple[str, str], link: Mapping[str, str] = {}
) -> list[Listing]:
    """The deals that the first alone won, and those that the second did. Each opens as a pair."""
    beside = {"versus": second.strategy, "versus_rules": second.rules, **link}
    return [
        Listing(heading, first, {"won": won} | rival_filters(second, not won), beside)
        for heading, won in zip(headings, (True, False), strict=True)
    ]


def losses_by_cause(row: Row) -> Selection:
    """A variant's share is over the deals that the base game has too, and so is its list."""
    base = Pairing(row["base"], row["strategy"]) if row.get("base") else None
    cause = row["cause"]
    filters = ({"cause": cause} if cause else {"won": False}) | rival_filters(base)
    title = CAUSES[cause].title.lower() if cause else "all losses"
    listing = Listing("Lost", pairing_of(row), filters, AT_THE_END | written_link(row))
    return Selection(f"{row_game_name(row)}: {title}", [listing])


def losses(title: str, row: Row, link: Mapping[str, str], **filters: Any) -> Selection:
    return Selection(title, [Listing("Lost", pairing_of(row), {"won": False, **filters}, link)])
