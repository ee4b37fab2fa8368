"""Watching a game, its post-mortem and saving line, or two games of one deal."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard.replay.card_table import Action, Frames, go_to, ply_in_address, show_table
from dashboard.replay.choice import ShownGame
from dashboard.replay.reviewing import REVIEW, open_review, watch_review
from dashboard.widgets.address import query_param
from dashboard.widgets.data import load
from dashboard.widgets.menus import chosen_name
from dashboard.widgets.searching import AT_ONCE, allow_again, ask, deep_answer
from dashboard.widgets.text import ASKING_THE_SOLVER
from pipeline.analyses.games import already_proved, postmortem_row
from pipeline.analyses.paired import parting_ply
from pipeline.analyses.reviews import stored_review
from pipeline.presentation.cells import Row
from pipeline.presentation.game_summaries import (
    WAY_OUT_SENTENCES,
    where_it_was_lost,
    why_it_was_lost,
)
from pipeline.wording import counted
from sim import Game, Move
from sim.solving.limits import DEFAULT_CONFLICTS, POSTMORTEM_BUDGET, Known, Progress, SearchLimits
from sim.solving.postmortems import examine_line
from sim.solving.verdicts import shortened, way_out
from sim.strategies.recorded import end_of

_PLAY = {"play": "Play from here"}
_OF_A_WIN = _PLAY | REVIEW
_OF_A_LOSS = _OF_A_WIN | {"postmortem": "Where was it lost?"}


def examined(game: Game, known: Known, stored: Row | None) -> tuple[Row, bool]:
    """The most that is known so far, and whether a search for more has been cancelled.

    What is found here is not stored, since games that people pick would bias the store's sample.
    """
    question = game.start, *game.moves
    found = deep_answer(question) or _with_short_line(stored, game)
    found = found or _examine_quickly(
        game, known, game.start.rules.label, game.start.to_text(), " ".join(game.moves)
    )
    finished = found["fatal_kind"] or found["first_lost_ply"] == 0 or _is_thorough(found)
    work = partial(_examine, game, _with_findings(known, found), True)
    searching = ask(question, None if finished else work)
    found = deep_answer(question) or found
    return found, not (finished or searching or _is_thorough(found))


def _is_thorough(found: Row) -> bool:
    return (found["conflicts"] or 0) >= DEFAULT_CONFLICTS


def _with_short_line(found: Row | None, game: Game) -> Row | None:
    """A store may hold long winning lines from an earlier release."""
    if not found or not found["winning_line"]:
        return found
    position = game.positions()[found["last_winnable_ply"]]
    line = shortened(position, map(Move, found["winning_line"]))
    return {**found, "winning_line": line, "saving_move": found["fatal_move"] and line[0]}


def _with_findings(known: Known, found: Row) -> Known:
    if found["last_winnable_ply"] is not None:
        known = Known(found["last_winnable_ply"], found["winning_line"], known.lost_ply)
    return known._replace(lost_ply=found["first_lost_ply"]) if known.lost_ply is None else known


@st.cache_data(
    max_entries=200,
    show_spinner=ASKING_THE_SOLVER,
)
def _examine_quickly(_game: Game, known: Known, *identity: object) -> Row:
    return _examine(_game, known, False, None)


def _examine(game: Game, known: Known, deep: bool, progress: Progress | None) -> Row:
    found = examine_line(
        game.start,
        game.moves,
        SearchLimits(POSTMORTEM_BUDGET if deep else AT_ONCE, deep),
        known,
        progress,
    )
    return vars(found) | {"conflicts": DEFAULT_CONFLICTS if deep else None}


def watch(shown: ShownGame) -> None:
    game, address, key = shown.game, shown.address, shown.key
    content, is_loss = _content(shown), shown.is_played_out and not game.won
    if query_param("review"):
        watch_review(game, content, address, key and load(stored_review, *key))
    elif query_param("postmortem") and is_loss:
        known = load(already_proved, key[0], key[1], [key[2]])[key[2]] if key else Known()
        _watch_postmortem(game, content, address, known, key and load(postmortem_row, *key))
    else:
        actions = _OF_A_LOSS if is_loss else _OF_A_WIN if game.moves else _PLAY
        _show(content, game.moves, address, 0, actions, news=shown.news or None)


def watch_both(pair: Sequence[ShownGame]) -> None:
    both, games = list(map(_content, pair)), [shown.game for shown in pair]
    differ_in_rules = games[0].start.rules != games[1].start.rules
    for content, game in zip(both, games, strict=True):
        rules = chosen_name(game.start.rules.label)
        content["name"] = rules if differ_in_rules else re.split("[,(]", content["title"])[0]
        content["title"] += f", in {rules}" * differ_in_rules
    parting = parting_ply(games[0].moves, games[1].moves)
    news = (
        f"The games first differ at move {parting}. A card is orange where the other game does "
        "not have it in that pile."
        if parting
        else "The two games are the same."
    )
    ply = ply_in_address(max(len(game.moves) for game in games), (parting or 1) - 1)
    show_table(both, pair[0].address, ply, {}, lambda action: None, news=news, parting=parting)


def _show(
    content: Mapping[str, Any],
    line: Sequence[Move],
    address: Mapping[str, str],
    first_ply: int,
    actions: Mapping[str, str],
    **more: Any,
) -> None:
    ply = ply_in_address(len(line), first_ply)
    show_table([content], address, ply, actions, partial(_act, line, address), **more)


def _content(shown: ShownGame) -> dict[str, Any]:
    game = shown.game
    identity = game.start.rules.label, game.start.to_text(), " ".join(game.moves), game.ending
    return _frames_and_result(game, shown.is_played_out, *identity) | {"title": shown.title}


@st.cache_resource(max_entries=50, show_spinner=ASKING_THE_SOLVER)
def _frames_and_result(_game: Game, is_played_out: bool, *identity: object) -> dict[str, Any]:
    frames, moves = Frames(_game.start, _game.moves).content(), counted(len(_game.moves), "move")
    if not is_played_out:
        return frames
    if _game.won:
        return frames | {"opening": f"This game is won in {moves}.", "victory": f"Won in {moves}"}
    end = end_of(_game)
    return frames | {
        "opening": f"This game is lost after {moves}.",
        "ending": f"Lost, with {counted(end['home'], 'card')} home.",
        "cause": f"{why_it_was_lost(end)} {WAY_OUT_SENTENCES[way_out(_game._last_position())]}",
        "wanted": end["wanted"],
        "keyCard": end["key_card"],
    }


def _watch_postmortem(
    game: Game,
    shown: dict[str, Any],
    game_address: Mapping[str, str],
    known: Known,
    stored: Row | None,
) -> None:
    found, is_cancelled = examined(game, known, stored)
    address, news = {**game_address, "postmortem": "1"}, where_it_was_lost(found)
    won, lost = found["last_winnable_ply"], found["first_lost_ply"]
    start = f"move {won}" if won else "the deal"
    shown = shown | {"summary": f"How it ends: {shown['cause']}"}
    if query_param("line") == "saving" and won is not None:
        line = [*game.moves[:won], *map(Move, found["winning_line"])]
        content = Frames(game.start, line).content() | {"title": "The winning line", "own": won}
        content["summary"] = f"It differs from the game after {start}."
        content["victory"] = f"Won in {counted(len(line), 'move')}"
        actions, plays = _PLAY | {"game": "Back to the game"}, not query_param("ply")
        _show(content, line, address | {"line": "saving"}, won, actions, news=news, autoplay=plays)
        return
    label = "Show what would have won" if found["fatal_move"] else f"Show a win from {start}"
    actions = _OF_A_WIN | ({} if won is None else {"saving": label})
    actions |= _OF_A_LOSS if is_cancelled else {}
    if found["fatal_move"]:
        _show(shown | {"fatal": lost}, game.moves, address, lost, actions, news=news)
        return
    is_open = lost != 0 and not found["fatal_kind"]
    bracket = [(won or 0) + 1, len(game.moves) if lost is None else lost] if is_open else None
    ply = (lost if won is None else won) or 0
    news += " The moves that are still in doubt are shaded." * is_open
    _show(shown | {"bracket": bracket}, game.moves, address, ply, actions, news=news)


def _act(line: Sequence[Move], address: Mapping[str, str], action: Action) -> None:
    ply = int(action["ply"])
    match action["do"]:
        case "play":
            go_to(
                address, play=",".join(["deal", *line[:ply]]), postmortem=None, line=None, ply=ply
            )
        case "postmortem":
            allow_again()
            go_to(address, postmortem=1)
        case "review":
            open_review(address, ply)
        case "saving":
            go_to(address, line="saving")
        case "game":
            go_to(address, line=None)
