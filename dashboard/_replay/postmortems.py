"""The post-mortem of the game on the table.

One that is made here is not stored, since games that people pick would bias the store's sample.
"""

from functools import partial

import streamlit as st

from dashboard._replay.searching import SEARCH_DEEPER, deep_answer, show_search, start_search
from dashboard._widgets import ASKING_THE_SOLVER
from pipeline._presentation import Row
from sim import Game, Move
from sim._solver import POSTMORTEM_BUDGET, Known, Progress, SearchLimits, examine_line, shortened


def examined(game: Game, known: Known, stored: Row | None) -> tuple[Row, dict[str, str]]:
    """The most that is known, and the button for a deep search if that could tell more."""
    question = game.start, *game.moves
    found = deep_answer(question) or _with_short_line(stored, game)
    found = found or _examine_quickly(
        game, known, game.start.rules.label, game.start.to_text(), " ".join(game.moves)
    )
    if st.session_state.pop("search-deeper", False):
        start_search(question, partial(_examine, game, _with_findings(known, found), True))
    searching = show_search(question)
    found = deep_answer(question) or found
    finished = found["fatal_kind"] or found["first_lost_ply"] == 0 or found["deep"]
    return found, {} if finished or searching else SEARCH_DEEPER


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
        game.start, game.moves, SearchLimits(POSTMORTEM_BUDGET, deep), known, progress
    )
    return vars(found) | {"deep": deep}
