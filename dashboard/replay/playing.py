"""Playing on from a position. The address holds the moves, as `play=deal,draw,6D:t1-t4`.

It holds them all, whichever `ply` is showing. So looking back, Undo and Redo lose nothing, and only
a different move from an earlier ply replaces the later ones.
"""

import random
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard.replay.card_table import Action, Frames, go_to, ply_in_address, show_table
from dashboard.replay.reviewing import REVIEW, open_review, watch_review
from dashboard.widgets.address import query_param
from dashboard.widgets.searching import AT_ONCE, allow_again, ask, deep_answer
from dashboard.widgets.text import ASKING_THE_SOLVER
from pipeline.analyses.paired import parting_ply
from pipeline.presentation.names import move_text
from pipeline.wording import counted
from sim import Game, IllegalMoveError, InputError, Move, Position, hint, solve
from sim.game import positions_along
from sim.moves import move_from_code
from sim.strategies.recorded import as_single_moves

MAX_MOVES = 4000  # which an address can hold
_ACTIONS = {"hint": "Hint", "solve": "Still winnable?", **REVIEW, "watch": "Back to the replay"}
_VERDICTS = {
    "winnable": "Yes: with every card known, this position can be won.",
    "unwinnable": "No: this position is proved unwinnable. Undo, and ask again.",
    "unknown": "Unknown: the solver found neither a win nor a proof that there is none.",
}
_NOT_YET_KNOWN = "Not known yet. The solver is still searching, which usually takes seconds."
_HOW_TO_PLAY = "Drag a card, or tap it to play it. Tap the blue pile for new cards."
_TAKE_BACK = re.compile(r":f([1-9])-")


def play_on(game: Game, game_address: Mapping[str, str]) -> None:
    written = (query_param("play") or "").split(",")[1:]
    if len(written) > MAX_MOVES:
        raise InputError(
            f"A game in the dashboard can have at most {MAX_MOVES:,} moves. Start from an earlier "
            "move."
        )
    line, foundations = read_line(written)
    frames = Frames(game.start, line, foundations)
    address = {**game_address, "play": ",".join(["deal", *written])}
    if query_param("review"):
        played = Game(game.start, line, "won" if frames.positions[-1].won else "abandoned")
        is_over = not frames.positions[-1].legal_moves()
        watch_review(played, frames.content() | {"title": "You"}, address, is_over=is_over)
        return

    ply, action = ply_in_address(len(line), len(line)), st.session_state.pop("action", {})
    if action.get("address") == address:
        ply = action["ply"]
    else:
        action = {}
    answer = _answer(action, frames, ply)

    legal, end = list(map(_draggable, frames.positions)), frames.positions[-1]
    own = (parting_ply(line, game.moves) or len(line) + 1) - 1
    ending = _HOW_TO_PLAY if legal[-1] else "" if end.won else "Lost. No move is left."
    summary = "You are looking back. A different move from here replaces the later ones."
    content = frames.content() | {"title": "You", "summary": summary, "ending": ending, "own": own}
    content |= {"victory": f"You won in {counted(len(line), 'move')}"} if end.won else {}
    back = {} if own else {"watch": "Watch the computer" if game.moves else "Watch it solved"}
    back |= {"deal": "New deal"} if "seed" in address else {}
    on_action = partial(_act, address, written, frames.positions, own)
    show_table([content], address, ply, _ACTIONS | back, on_action, legal=legal, **answer)


def _draggable(position: Position) -> list[Move]:
    carries = position.rules.family.engine.carries(position._board)
    return [*position.legal_moves(), *map(move_from_code, carries)]


def _answer(action: Action, frames: Frames, ply: int) -> dict[str, Any]:
    """The `news` for the table, the ply that it is about, and any hint."""
    position, asked = frames.positions[ply], action.get("do")
    verdict = None
    if asked == "solve" and not deep_answer(position):
        with st.spinner(ASKING_THE_SOLVER):
            verdict = solve(position, AT_ONCE).verdict
        st.session_state["searched"] = position if verdict == "unknown" else None
        allow_again()
    searched = st.session_state.get("searched")
    searched = searched if searched in frames.positions else None
    searching = ask(searched, searched and (lambda progress: solve(searched, progress=progress)))

    if asked == "refused":
        return {"news": move_text(action["reason"]), "newsPly": ply}
    if asked == "hint" and position.legal_moves():
        move = _hint(position)
        advice = f"would play {move_text(move)}" if move else "would stop here"
        return {
            "news": f"planner, which sees no hidden card, {advice}.",
            "newsPly": ply,
            "hint": move,
        }
    if verdict not in (None, "unknown"):
        return {"news": _VERDICTS[str(verdict)], "newsPly": ply}
    for known in filter(None, (position, searched)):
        at = ply if known == position else frames.positions.index(known)
        if found := deep_answer(known):
            return {"news": _VERDICTS[found.verdict], "newsPly": at}
        if searching and known == searched:
            return {"news": _NOT_YET_KNOWN, "newsPly": at}
    return {}


def _hint(position: Position) -> Move | None:
    """The next move of a hint. The whole hint is kept, as a new one halfway may turn back."""
    hints: dict[Position, Move] = st.session_state.get("hints", {})
    if position not in hints:
        with st.spinner("Thinking. The first time takes longer, because it has to compile..."):
            moves = hint(position)
        hints = dict(zip(positions_along(position, moves), moves, strict=False))
        st.session_state["hints"] = hints
    return hints.get(position)


def _act(
    address: Mapping[str, str],
    written: Sequence[str],
    positions: Sequence[Position],
    own: int,
    action: Action,
) -> None:
    ply = min(int(action["ply"]), len(written))
    if action["do"] == "watch":
        go_to(address, play=None, ply=min(own, ply))
        return
    if action["do"] == "deal":
        go_to(address, seed=random.randrange(10**6), play="deal", ply=None)
        return
    if action["do"] == "review":
        open_review(address, ply)
        return
    if action["do"] == "move":
        try:
            made = written_moves(positions[ply], action)
        except InputError as error:
            action = {"do": "refused", "reason": str(error)}
        else:
            end = ply + len(made)
            moves = written if written[ply:end] == made else [*written[:ply], *made]
            go_to(address, play=",".join(["deal", *moves]), ply=end)
            return
    st.session_state["action"] = action | {"ply": ply, "address": address}


def read_line(written: Sequence[str]) -> tuple[list[Move], dict[int, int]]:
    """The moves, and by a take-back's index which foundation of its suit the card left.

    The engine does not tell a suit's foundations apart, but the eye does. So the address writes a
    card taken from the second one like `7H:f2-t3`.
    """
    matches = {index: _TAKE_BACK.search(text) for index, text in enumerate(written)}
    foundations = {index: int(match[1]) - 1 for index, match in matches.items() if match}
    return [Move(_TAKE_BACK.sub(":f-", text)) for text in written], foundations


def written_moves(position: Position, gesture: Mapping[str, Any]) -> list[str]:
    """A gesture's moves as the address writes them. Raises `InputError` if it has none.

    A gesture has the `card` and its `pile`, and for a drag the `target`. With no card, it is a tap
    on the stock.
    """
    card, pile, family = gesture.get("card"), gesture.get("pile", "s"), position.rules.family
    source = next((each.in_moves for each in position._piles if each.name == pile), pile)
    if card is None:
        move = Move("draw" if position.to_dict().get("stock") else "redeal")
    elif target := gesture.get("target"):
        move = Move(f"{card}:{source}-{target}")
    else:
        taps = (
            tap
            for tap in family.engine.tapped_moves(position)
            if (tap.card, tap.source) == (card, source)
        )
        if (tapped := next(taps, None)) is None:
            reason = family.why_no_move(position, card, source)
            raise IllegalMoveError(f"{card} cannot move: {reason}.")
        move = tapped
    if source == "f" and move.target != "k":
        position.play(move)
        return [move.replace(":f-", f":f{int(pile[2:]) + 1}-")]
    return [*as_single_moves(position, move)]
