"""Watching a game, its post-mortem and saving line, or two games of one deal."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard.replay.card_table import (
    Action,
    Frames,
    go_to,
    logged_game,
    ply_in_address,
    show_table,
)
from dashboard.replay.choice import Choice, OtherGame, has_played
from dashboard.replay.reviewing import REVIEW, open_review, watch_review
from dashboard.replay.searching import AT_ONCE, allow_again, ask, deep_answer
from dashboard.widgets.address import query_param
from dashboard.widgets.data import load, stored_strategy_name
from dashboard.widgets.menus import chosen_name
from dashboard.widgets.text import ASKING_THE_SOLVER, about_strategies, plain
from pipeline.analyses.games import already_proved, game_row, postmortem_row
from pipeline.analyses.paired import parting_ply
from pipeline.analyses.queries import Pairing
from pipeline.analyses.reviews import stored_review
from pipeline.presentation.cells import Row
from pipeline.presentation.game_summaries import WAY_OUT_SENTENCES, how_it_ended, where_it_was_lost
from pipeline.presentation.names import describe_rules, game_name
from pipeline.store.places import Folder
from pipeline.wording import counted, player_name
from sim import Game, Move
from sim.solving.limits import DEFAULT_CONFLICTS, POSTMORTEM_BUDGET, Known, Progress, SearchLimits
from sim.solving.postmortems import examine_line
from sim.solving.verdicts import shortened, way_out
from sim.strategies.recorded import end_of

_PLAY = {"play": "Play from here"}
_OF_A_WIN = _PLAY | REVIEW
_OF_A_LOSS = _OF_A_WIN | {"postmortem": "Where was it lost?"}
_LEGEND = "That card is purple, and any other cards that could go home next are gold."
_KEYS = (
    "Keys: Left and Right step one move, Up and Down ten, Home and End jump, and Space plays or "
    "pauses. In a move, t1 is the first column, w the waste, f the foundations, k "
    "those that are built down, and c1 the first cell."
)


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


def stored_game_of(choice: Choice) -> Game:
    return logged_game(str(Folder()), *choice.pairing, choice.seed)


def watch(choice: Choice) -> None:
    game = stored_game_of(choice)
    shown, rival = _content(choice.pairing, choice.seed), choice.rival
    if rival and has_played(rival, choice.seed):
        _watch_both(choice, rival, game, shown)
    elif query_param("review"):
        watch_review(
            game, shown, choice.address(), load(stored_review, *choice.pairing, choice.seed)
        )
    elif query_param("postmortem") and not game.won:
        known = load(already_proved, *choice.pairing, [choice.seed])[choice.seed]
        stored = load(postmortem_row, *choice.pairing, choice.seed)
        _watch_postmortem(game, shown, choice.address(), known, stored)
    else:
        news = rival and (
            f"{player_name(rival.strategy)} has not played this deal of {game_name(rival.rules)}, "
            "so this game is shown alone. Use the Find menu to pick a deal that both have played."
        )
        _show(
            shown, game.moves, choice.address(), 0, _OF_A_WIN if game.won else _OF_A_LOSS, news=news
        )
    players = about_strategies(pairing.strategy for pairing in (choice.pairing, rival) if pairing)
    st.caption(f"{plain(describe_rules(choice.pairing.rules))}  \n{players}  \n{plain(_KEYS)}")


def watch_other(other: OtherGame) -> None:
    game, is_loss = other.game, other.is_played_out and not other.game.won
    shown = Frames(game.start, game.moves).content() | {"title": other.title}
    if other.is_played_out:
        shown |= _result(end_of(game), lambda: way_out(game._last_position()))
    if query_param("review"):
        watch_review(game, shown, other.address, other.review)
    elif query_param("postmortem") and is_loss:
        _watch_postmortem(game, shown, other.address, other.known, other.postmortem)
    else:
        _show(
            shown,
            game.moves,
            other.address,
            0,
            _OF_A_LOSS if is_loss else _OF_A_WIN if game.moves else _PLAY,
            news=other.news or None,
        )
    st.caption(f"{plain(describe_rules(game.start.rules.label))}  \n{plain(_KEYS)}")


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


def _content(pairing: Pairing, seed: int) -> dict[str, Any]:
    row = load(game_row, *pairing, seed)
    title = f"{stored_strategy_name(pairing.strategy)}:"
    content = _frames(str(Folder()), *pairing, seed) | {"title": title}
    if row is None:  # it arrived after this page took its view of the store
        return content
    return content | _result(row, lambda: _way_out(str(Folder()), *pairing, seed))


def _result(end: Row, find_way_out: Callable[[], str]) -> dict[str, Any]:
    """What the table says and marks about how a game ended."""
    summary = "It wins." if end["won"] else f"It loses, with {counted(end['home'], 'card')} home."
    ending = how_it_ended(end)
    if not end["won"]:
        ending += f" {_LEGEND} {WAY_OUT_SENTENCES[find_way_out()]}"
    return {
        "summary": summary,
        "ending": ending,
        "wanted": end["wanted"],
        "keyCard": end["key_card"],
    }


@st.cache_resource(max_entries=50, show_spinner=False)
def _frames(data: str, rules: str, strategy: str, seed: int) -> dict[str, Any]:
    game = logged_game(data, rules, strategy, seed)
    return Frames(game.start, game.moves).content()


@st.cache_data(
    max_entries=500,
    show_spinner=ASKING_THE_SOLVER,
)
def _way_out(data: str, rules: str, strategy: str, seed: int) -> str:
    return way_out(logged_game(data, rules, strategy, seed)._last_position())


def _watch_both(choice: Choice, rival: Pairing, game: Game, shown: dict[str, Any]) -> None:
    other = logged_game(str(Folder()), *rival, choice.seed)
    both = [shown, _content(rival, choice.seed)]
    if rival.rules != choice.pairing.rules:
        for content, pairing in zip(both, (choice.pairing, rival), strict=True):
            content["title"] = (
                f"{stored_strategy_name(pairing.strategy)} in {chosen_name(pairing.rules)}:"
            )
    parting = parting_ply(game.moves, other.moves)
    news = (
        f"The games first differ at move {parting}." if parting else "The two games are the same."
    )
    ply = ply_in_address(max(len(game.moves), len(other.moves)), (parting or 1) - 1)
    show_table(both, choice.address(), ply, {}, lambda action: None, news=news, parting=parting)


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
    if query_param("line") == "saving" and won is not None:
        line = [*game.moves[:won], *map(Move, found["winning_line"])]
        content = Frames(game.start, line).content() | {"title": "The winning line:", "own": won}
        content |= {"summary": f"It differs from the game after move {won}.", "ending": "Won."}
        actions, plays = _PLAY | {"game": "Back to the game"}, not query_param("ply")
        _show(content, line, address | {"line": "saving"}, won, actions, news=news, autoplay=plays)
        return
    label = "Show what would have won" if found["fatal_move"] else f"Show a win from move {won}"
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
