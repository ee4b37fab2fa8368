"""A game's review on the card table: its chance of winning, its mistakes and the better lines."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dashboard.replay.card_table import Action, Frames, go_to, ply_in_address, show_table
from dashboard.widgets.address import query_param
from dashboard.widgets.searching import allow_again, ask, deep_answer, latest_draft
from dashboard.widgets.text import plain
from pipeline.presentation.game_summaries import WHAT_A_CHANCE_IS, luck_in_words, mistake_in_words
from pipeline.presentation.names import move_text
from pipeline.wording import counted
from sim import Game, Move, Review
from sim.reviewing.reviews import checked_drafts

REVIEW = {"review": "Review"}
_UNFINISHED = "The review is being worked out."
_BACK = {"play": "Play from here", "game": "Back to the game"}


def open_review(address: Mapping[str, str], ply: int) -> None:
    allow_again()
    go_to(address, review=1, postmortem=None, line=None, ply=ply)


def watch_review(
    game: Game,
    shown: Mapping[str, Any],
    game_address: Mapping[str, str],
    stored: Review | None = None,
    is_over: bool = True,
) -> None:
    """The game can be stepped through while its review fills in."""
    question = "review", game.start, *game.moves
    searching = ask(question, None if stored else partial(checked_drafts, game))
    found: Review | None = stored or deep_answer(question) or latest_draft()
    if found and not is_over:  # so its player has not given up
        found = replace(found, mistakes=[mistake for mistake in found.mistakes if mistake.move])
    address, line, actions = {**game_address, "review": "1"}, game.moves, dict(_BACK)
    content, first_ply = dict(shown), 0
    if found is None:
        news = _UNFINISHED if searching else "The review was stopped."
        actions |= {} if searching else REVIEW
    elif mistake := {str(m.ply + 1): m for m in found.mistakes}.get(query_param("better") or ""):
        line, first_ply = [*game.moves[: mistake.ply], *mistake.better], mistake.ply
        content = Frames(game.start, line).content() | {"title": "The better line"}
        content["own"], address["better"] = first_ply, str(first_ply + 1)
        news, actions = move_text(mistake_in_words(mistake)), actions | REVIEW
    else:
        so_far = f"You have made {counted(len(found.mistakes), 'clear mistake')} so far."
        summary = _UNFINISHED if not found.outcome else found.summary if is_over else so_far
        news = move_text(" ".join([summary, *luck_in_words(found)]))
        content["chances"] = found.chances
        content["mistakes"] = [[m.ply + 1, round(100 * m.cost)] for m in found.mistakes if m.move]
        actions |= {
            str(m.ply + 1): f"Better than {f'move {m.ply + 1}' if m.move else 'stopping'}"
            for m in found.mistakes
        }
    shared = first_ply if "better" in address else len(line)
    on_action = partial(_act, line, shared, game_address)
    ply = ply_in_address(len(line), first_ply)
    show_table([content], address, ply, actions, on_action, news=news)
    st.caption(plain(WHAT_A_CHANCE_IS))


def _act(line: Sequence[Move], shared: int, address: Mapping[str, str], action: Action) -> None:
    """The `line` on show has its first `shared` moves in common with the game."""
    ply = int(action["ply"])
    ply_in_game = min(ply, shared)
    match action["do"]:
        case "play":
            go_to(address, play=",".join(["deal", *line[:ply]]), ply=ply)
        case "game":
            go_to(address, ply=ply_in_game)
        case "review":
            open_review(address, ply_in_game)
        case move_number:
            go_to(address, review=1, better=move_number)
