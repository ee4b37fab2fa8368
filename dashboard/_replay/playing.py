"""Playing on from a position. The address holds the moves, as `play=deal,draw,6D:t1-t4`."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard._replay.finding import Choice
from dashboard._replay.scene import Action, logged_game, show_table
from dashboard._replay.searching import SEARCH_DEEPER, deep_answer, show_search, start_search
from dashboard._replay.table.frames import Frames
from dashboard._widgets import navigate, query_param
from pipeline._analyses import parting_ply
from pipeline._store import Folder
from sim import InputError, Move, Position, play, solve

MAX_MOVES = 4000  # which an address can hold
_ACTIONS = {
    "undo": "Undo",
    "hint": "Hint",
    "solve": "Still winnable?",
    "watch": "Back to the replay",
}
_VERDICTS = {
    "winnable": "Yes: with every card known, this position can be won.",
    "unwinnable": "No: this position is proved lost. Undo, and ask again.",
    "unknown": "Unknown: even the deep search found neither a win nor a proof that there is none.",
}
_NOT_YET_KNOWN = "The quick search could not tell. A deep one usually can, within a minute."


def play_on(choice: Choice) -> None:
    game = logged_game(str(Folder()), *choice.pairing, choice.seed)
    written = (query_param("play") or "").split(",")[1:]
    if len(written) > MAX_MOVES:
        raise InputError(f"A game here may have {MAX_MOVES:,} moves. Start from an earlier ply.")
    line = list(map(Move, written))
    frames = Frames(game.start, line)
    position, choices = frames.end, frames.choices()

    question, news, hint = st.session_state.pop("question", None), None, None
    if question == "hint" and choices:
        move = _hint(position)
        news = f"A fair player would play {move}." if move else "A fair player would stop here."
        hint = frames.located(move) if move else None
    elif question == "deep":
        start_search(position, lambda progress: solve(position, deep=True, progress=progress))
    searching, actions = show_search(position), _ACTIONS
    if question != "hint" and (found := deep_answer(position)):
        news = _VERDICTS[found.verdict]
    elif question == "solve" and not searching:
        with st.spinner("Asking the solver. The first time, it must compile..."):
            verdict = solve(position).verdict
        news = _NOT_YET_KNOWN if verdict == "unknown" else _VERDICTS[verdict]
        actions = _ACTIONS | (SEARCH_DEEPER if verdict == "unknown" else {})

    story = "Drag a card, or tap it to send it to its best place. Tap the stock to turn it."
    if not choices:
        story = "You won." if position.won else "No move is left."
    own = (parting_ply(line, game.moves) or len(line) + 1) - 1
    content = frames.content() | {"title": "You:", "story": story, "own": own}
    address = choice.address() | {"play": ",".join(["deal", *line])}
    act = partial(_act, line, own)
    show_table([content], address, len(line), actions, act, choices=choices, news=news, hint=hint)


def _hint(position: Position) -> Move | None:
    """The planner's move. Its line is kept, as a fresh plan halfway through one may turn back."""
    hints: dict[Position, Move] = st.session_state.get("hints", {})
    if position not in hints:
        with st.spinner("Asking the planner. The first time, it must compile..."):
            game = play(position, "planner")
        hints = st.session_state["hints"] = dict(zip(game.positions(), game.moves, strict=False))
    return hints.get(position)


def _act(line: Sequence[Move], own: int, act: Action) -> None:
    if act["do"] == "watch":
        navigate(play=None, line=None, ply=own)
    elif act["do"] in ("hint", "solve", "deep"):
        st.session_state["question"] = act["do"]
    elif act["ply"] == len(line):  # else it was meant for another position
        moves = [*line, act["move"]] if act["do"] == "move" else line[: int(act["to"])]
        navigate(play=",".join(["deal", *moves]), ply=None)
