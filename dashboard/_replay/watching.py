"""Watching a logged game, its post-mortem and saving line, or two games of one deal."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard._replay.finding import Choice
from dashboard._replay.postmortems import examined
from dashboard._replay.scene import Action, logged_game, ply_in_address, show_table
from dashboard._replay.searching import SEARCH_DEEPER
from dashboard._replay.table.frames import Frames
from dashboard._widgets import load, navigate, query_param
from pipeline._analyses import Pairing, game_row, parting_ply
from pipeline._presentation import how_it_ended, strategy_name, where_it_was_lost
from pipeline._store import Folder
from sim import Game, Move

_PLAY = {"play": "Play from here"}


def watch(choice: Choice) -> None:
    game = logged_game(str(Folder()), *choice.pairing, choice.seed)
    shown, address = _content(choice.pairing, choice.seed, game), choice.address()
    if choice.rival:
        _watch_both(choice, choice.rival, game, shown)
    elif game.won or not query_param("postmortem"):
        actions = _PLAY | ({} if game.won else {"postmortem": "Post-mortem"})
        show_table(
            [shown], address, ply_in_address(len(game.moves), 0), actions, partial(_act, game.moves)
        )
    else:
        _watch_postmortem(choice, game, shown)


def _content(pairing: Pairing, seed: int, game: Game) -> dict[str, Any]:
    row = load(game_row, *pairing, seed)
    content = _frames(str(Folder()), *pairing, seed) | {
        "title": f"{strategy_name(pairing.strategy)}:"
    }
    if row is None:  # it arrived after this page took its view of the store
        return content
    summary = "It wins." if game.won else f"It loses, with {row['home']} cards home."
    marks = "" if game.won else " The wanted cards are in gold."
    return content | {
        "summary": summary,
        "story": how_it_ended(row) + marks,
        "wanted": row["wanted"],
    }


@st.cache_resource(max_entries=50, show_spinner=False)
def _frames(data: str, rules: str, strategy: str, seed: int) -> dict[str, Any]:
    game = logged_game(data, rules, strategy, seed)
    return Frames(game.start, game.moves).content()


def _watch_both(choice: Choice, rival: Pairing, game: Game, shown: dict[str, Any]) -> None:
    other = logged_game(str(Folder()), *rival, choice.seed)
    both = [shown, _content(rival, choice.seed, other)]
    if rival.rules != choice.pairing.rules:
        for content, pairing in zip(both, (choice.pairing, rival), strict=True):
            content["title"] = f"{strategy_name(pairing.strategy)} under {pairing.rules}:"
    parting = parting_ply(game.moves, other.moves)
    news = f"They part at move {parting}." if parting else "The two games are the same."
    ply = ply_in_address(max(len(game.moves), len(other.moves)), (parting or 1) - 1)
    show_table(both, choice.address(), ply, {}, lambda act: None, news=news)


def _watch_postmortem(choice: Choice, game: Game, shown: dict[str, Any]) -> None:
    found, deeper = examined(choice, game)
    address, news = choice.address() | {"postmortem": "1"}, where_it_was_lost(found)
    won, lost = found["last_winnable_ply"], found["first_lost_ply"]
    if query_param("line") == "saving" and won is not None:
        line = [*game.moves[:won], *map(Move, found["winning_line"])]
        content = Frames(game.start, line).content() | {"title": "The saving line:", "own": won}
        content |= {"summary": f"It leaves the game after ply {won}.", "story": "Won."}
        actions, ply = _PLAY | {"game": "Back to the game"}, ply_in_address(len(line), won)
        address["line"] = "saving"
        show_table(
            [content],
            address,
            ply,
            actions,
            partial(_act, line),
            news=news,
            autoplay=not query_param("ply"),
        )
        return
    label = "Play the saving line" if found["fatal_move"] else f"Play a win from ply {won}"
    actions = _PLAY | ({} if won is None else {"saving": label}) | deeper
    shown |= {"fatal": lost if found["fatal_move"] else None}
    ply = ply_in_address(
        len(game.moves), (lost if found["fatal_move"] or won is None else won) or 0
    )
    show_table([shown], address, ply, actions, partial(_act, game.moves), news=news)


def _act(line: Sequence[Move], act: Action) -> None:
    if act["do"] in SEARCH_DEEPER:
        st.session_state["question"] = act["do"]
    changes: dict[str, dict[str, object]] = {
        "play": {"play": ",".join(["deal", *line[: int(act["ply"])]]), "ply": act["ply"]},
        "postmortem": {"postmortem": 1, "ply": None},
        "saving": {"line": "saving", "ply": None},
        "game": {"line": None, "ply": None},
    }
    navigate(**changes.get(act["do"], {}))
