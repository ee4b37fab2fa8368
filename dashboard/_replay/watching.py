"""Watching a logged game, its post-mortem and saving line, or two games of one deal."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard._address import asked, go
from dashboard._data import load
from dashboard._replay.examining import examined
from dashboard._replay.finding import Choice
from dashboard._replay.scene import Act, asked_ply, logged_game, stage
from dashboard._replay.searching import SEARCH_DEEPER
from dashboard._table.frames import Frames
from pipeline._analyses.compare import parting_ply
from pipeline._analyses.sides import Side
from pipeline._analyses.stories import game_row, how_it_ended, where_it_was_lost
from pipeline._analyses.wording import marked
from pipeline._store.folder import Folder
from sim import Game, Move

_PLAY = {"play": "Play from here"}


def watch(choice: Choice) -> None:
    game = logged_game(str(Folder()), *choice.side, choice.seed)
    shown, address = _content(choice.side, choice.seed, game), choice.address()
    if choice.rival:
        _watch_both(choice, choice.rival, game, shown)
    elif game.won or not asked("postmortem"):
        actions = _PLAY | ({} if game.won else {"postmortem": "Post-mortem"})
        stage([shown], address, asked_ply(len(game.moves), 0), actions, partial(_act, game.moves))
    else:
        _watch_postmortem(choice, game, shown)


def _content(side: Side, seed: int, game: Game) -> dict[str, Any]:
    row = load(game_row, *side, seed)
    content = _frames(str(Folder()), *side, seed) | {"title": f"{marked(side.strategy)}:"}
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


def _watch_both(choice: Choice, rival: Side, game: Game, shown: dict[str, Any]) -> None:
    other = logged_game(str(Folder()), *rival, choice.seed)
    both = [shown, _content(rival, choice.seed, other)]
    if rival.rules != choice.side.rules:
        for content, side in zip(both, (choice.side, rival), strict=True):
            content["title"] = f"{marked(side.strategy)} under {side.rules}:"
    parting = parting_ply(game.moves, other.moves)
    news = f"They part at move {parting}." if parting else "The two games are the same."
    ply = asked_ply(max(len(game.moves), len(other.moves)), (parting or 1) - 1)
    stage(both, choice.address(), ply, {}, lambda act: None, news=news)


def _watch_postmortem(choice: Choice, game: Game, shown: dict[str, Any]) -> None:
    found, deeper = examined(choice, game)
    address, news = choice.address() | {"postmortem": "1"}, where_it_was_lost(found)
    won, lost = found["last_winnable_ply"], found["first_lost_ply"]
    if asked("line") == "saving" and won is not None:
        line = [*game.moves[:won], *map(Move, found["winning_line"])]
        content = Frames(game.start, line).content() | {"title": "The saving line:", "own": won}
        content |= {"summary": f"It leaves the game after ply {won}.", "story": "Won."}
        actions, ply = _PLAY | {"game": "Back to the game"}, asked_ply(len(line), won)
        address["line"] = "saving"
        stage(
            [content],
            address,
            ply,
            actions,
            partial(_act, line),
            news=news,
            autoplay=not asked("ply"),
        )
        return
    label = "Play the saving line" if found["fatal_move"] else f"Play a win from ply {won}"
    actions = _PLAY | ({} if won is None else {"saving": label}) | deeper
    shown |= {"fatal": lost if found["fatal_move"] else None}
    ply = asked_ply(len(game.moves), (lost if found["fatal_move"] or won is None else won) or 0)
    stage([shown], address, ply, actions, partial(_act, game.moves), news=news)


def _act(line: Sequence[Move], act: Act) -> None:
    if act["do"] in SEARCH_DEEPER:
        st.session_state["question"] = act["do"]
    changes: dict[str, dict[str, object]] = {
        "play": {"play": ",".join(["deal", *line[: int(act["ply"])]]), "ply": act["ply"]},
        "postmortem": {"postmortem": 1, "ply": None},
        "saving": {"line": "saving", "ply": None},
        "game": {"line": None, "ply": None},
    }
    go(**changes.get(act["do"], {}))
