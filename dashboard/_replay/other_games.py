"""Games that no run has logged: imported ones, and those played here on a seed or a user's deal."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import streamlit as st

from dashboard._replay.choice import Choice
from dashboard._widgets import (
    load,
    page_snapshot,
    query_param,
    rules_as_written,
    rules_label,
    strategy_label,
)
from pipeline._analyses import already_proved, postmortem_row
from pipeline._presentation import Row, counted, strategy_name
from pipeline._store import game_of_row, import_label, stored_game
from sim import Game, InputError, Position, Rules, Strategy, play, solve
from sim._parsing import quoted
from sim._solver import Known
from sim._strategies import BUILT_INS

_NOT_STORED = "played just now, and not stored"
_UNSOLVED = {
    "unwinnable": "The solver proves that this deal cannot be won.",
    "unknown": "The quick search found neither a win nor a proof that there is none. To try the "
    'deep solver, choose "Play from here" and then "Still winnable?".',
}


class OtherGame(NamedTuple):
    game: Game
    address: Mapping[str, str]
    title: str
    news: str = ""
    is_played_out: bool = True  # if not, it is just a deal, and has no result to explain
    known: Known = Known()
    postmortem: Row | None = None


def imported_game() -> OtherGame:
    name, game_id = query_param("imported") or "", query_param("id") or ""
    row = stored_game(page_snapshot(), None, import_label(name), game_id)
    pairing = row["rules"], row["strategy"]
    peeked = ", after seeing new cards" * row["peeked"]
    undos = counted(row["undos"], "time")
    news = f"The player pressed Undo {undos}{peeked}. The moves that were undone are not shown."
    return OtherGame(
        game_of_row(row),
        {"imported": name, "id": game_id},
        f"{row['player'] or name}, game {game_id}:",
        news * bool(row["undos"]),
        known=load(already_proved, *pairing, [game_id])[game_id],
        postmortem=load(postmortem_row, *pairing, game_id),
    )


def unlogged_game(choice: Choice) -> OtherGame:
    """A built-in strategy's game of a seed."""
    label = choice.pairing.strategy
    game = _played(
        Position.deal(choice.pairing.rules, choice.seed), label, *choice.pairing, choice.seed
    )
    return OtherGame(game, choice.address(), f"{strategy_name(label)}, {_NOT_STORED}:")


def can_play_here(label: str) -> bool:
    """Only built-in strategies, and none that is told to search harder than it usually does."""
    name = label.partition("+")[0]
    if name not in BUILT_INS:
        return False
    strategy = Strategy.parse(label)
    harder = (
        value > BUILT_INS[name].parameters[key].default
        for key, value in strategy.overrides
        if key != "peek" and not isinstance(value, bool)
    )
    return not (strategy._is_deep or any(harder))


def game_of_own_deal() -> OtherGame:
    """The deal in the address, as the solver or a built-in strategy plays it."""
    spec = query_param("rules") or "forty-thieves"
    rules, player = Rules.parse(rules_label(spec)), query_param("strategy") or "solver"
    key = "pysol" if query_param("pysol") else "deal"
    written = query_param(key) or ""
    address = {"rules": rules_as_written(spec), key: written, "strategy": player}
    notes: list[str] = []
    if key == "pysol":
        start = Position.from_pysol(rules, written)
    else:
        start, notes = Position._with_notes(rules, written)
    if query_param("play"):
        return OtherGame(Game(start, [], "stalled"), address, "", is_played_out=False)
    if (label := strategy_label(player, [])) != "solver":
        if not can_play_here(label):
            raise InputError(
                f"{quoted(player)} cannot be played in the dashboard. Choose a built-in strategy "
                "with its usual settings."
            )
        game = _played(start, label, rules.label, key, written)
        return OtherGame(game, address, f"{strategy_name(label)}, {_NOT_STORED}:", " ".join(notes))
    verdict, moves = _solved(start, rules.label, key, written)
    news = " ".join([*notes, _UNSOLVED.get(verdict, "")]).strip()
    game, won = (
        Game(start, moves, "won" if moves or start.won else "stalled"),
        verdict == "winnable",
    )
    return OtherGame(game, address, "The solver, which sees every card:", news, won)


@st.cache_resource(
    max_entries=50,
    show_spinner="Playing. The first time takes longer, because it has to compile...",
)
def _played(_start: Position, label: str, *identity: object) -> Game:
    return play(_start, label)


@st.cache_resource(
    max_entries=50,
    show_spinner="Solving. The first time takes longer, because it has to compile...",
)
def _solved(_start: Position, *identity: object) -> tuple[str, list[Any]]:
    found = solve(_start)
    return found.verdict, found.moves
