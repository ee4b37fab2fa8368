"""The card table: a browser component that shows lines of play and passes on what the user does.

It knows no rule of the game. It is sent where each card lies at each ply, and the legal moves.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.widgets.address import navigate, query_param
from dashboard.widgets.text import component
from pipeline.presentation.names import move_text
from sim import Move, Position
from sim.family import Pile
from sim.parsing.values import MAX_COUNT, read_number

_FOLDER = Path(__file__).with_name("table")
_FELT = ("cards.js", "faces.js", "felt.js")
_SCRIPTS = (*_FELT, "pointer.js", "panel.js", "controls.js", "main.js")
_KEY = "card-table"
#: What the user asked for: its name under `do`, the `ply` that was showing, and any details.
Action = dict[str, Any]


def card_table(content: Mapping[str, Any], on_action: Callable[[dict[str, Any]], None]) -> None:
    """`on_action` is called, before the page is drawn again, with what the user asked for."""

    def acted() -> None:
        if action := st.session_state[_KEY].get("action"):
            on_action(action)

    mount = component("card_table", _FOLDER, _SCRIPTS, "table.css")
    mount(key=_KEY, data=content, on_action_change=acted)


def show_layout(position: Position) -> None:
    """Just the cards, with nothing to click."""
    mount = component("layout", _FOLDER, (*_FELT, "layout.js"), "table.css")
    mount(key="layout", data=Frames(position, []).content())


class Frames:
    """Twins look alike, so each card has a number, by which the table can see it move."""

    def __init__(
        self, start: Position, moves: Sequence[Move], taken_from: Mapping[int, int] = {}
    ) -> None:
        """`taken_from` says, by a take-back's index, which foundation of its suit the card left."""
        self._start, self._taken_from = start, taken_from
        self.positions = [start]
        self._places = start._piles
        self._cards = [card for pile in self._places for card in pile.cards]
        numbers = iter(range(len(self._cards)))
        self._piles = {pile.name: [next(numbers) for _ in pile.cards] for pile in self._places}
        self._dealt = {name: list(pile) for name, pile in self._piles.items()}
        self._steps = [self._step(move) for move in moves]

    def content(self) -> dict[str, Any]:
        hints = ("name", "in_moves", "title", "lies", "row", "side", "takes_cards", "sign")
        return {
            "cards": self._cards,
            "places": [{hint: getattr(pile, hint) for hint in hints} for pile in self._places],
            "piles": self._dealt,
            "down": _face_down(self._places),
            "counts": _counts(self._places),
            "steps": self._steps,
        }

    def _faces(self, name: str) -> list[str]:
        return [self._cards[number] for number in self._piles[name]]

    def _faces_after(self, piles: Sequence[Pile]) -> dict[str, list[str]]:
        """The engine may swap piles that look alike when empty, but on the table they stay put."""
        faces, taken_from = {}, self._taken_from.get(len(self.positions) - 2, 0)
        for _, alike in groupby(piles, lambda pile: (pile.in_moves, pile.sign)):
            names, contents = zip(*((pile.name, list(pile.cards)) for pile in alike), strict=True)
            left, changed = list(contents), []
            for number in sorted(range(len(names)), key=lambda n: (n == taken_from, -n)):
                if (before := self._faces(names[number])) in left:
                    faces[names[number]] = left.pop(left.index(before))
                else:
                    changed.append(names[number])
            faces.update(zip(changed, left, strict=True))
        return faces

    def _step(self, move: Move) -> dict[str, Any]:
        self.positions.append(self.positions[-1].play(move))
        piles = self.positions[-1]._piles
        faces, lifted, changed = self._faces_after(piles), [], {}
        before = {name: set(pile) for name, pile in self._piles.items()}
        for name, pile in self._piles.items():
            kept = _shared(self._faces(name), faces[name])
            if kept < max(len(pile), len(faces[name])):
                changed[name] = kept
                lifted += pile[kept:][::-1]
                del pile[kept:]
        for name, kept in changed.items():
            for face in faces[name][kept:]:
                # A card that a redeal only shifts within its column stays in that column.
                twins = (n for n in lifted if self._cards[n] == face)
                number = min(twins, key=lambda n: n not in before[name])
                lifted.remove(number)
                self._piles[name].append(number)
        changes = [[name, kept, self._piles[name][kept:]] for name, kept in changed.items()]
        drawn = next(
            (p.cards[-1] for p in piles if p.name == "w" and move == "draw" and p.cards), ""
        )
        return {
            "move": move,
            "card": move.card or drawn,
            "way": move_text(move).rpartition(" ")[2],
            "changes": changes,
            "down": _face_down(piles),
            "counts": _counts(piles),
        }


def _face_down(piles: Sequence[Pile]) -> dict[str, int]:
    return {pile.name: pile.face_down for pile in piles if pile.face_down}


def _counts(piles: Sequence[Pile]) -> dict[str, int]:
    return {pile.name: pile.count_shown for pile in piles if pile.count_shown}


def _shared(before: list[str], after: list[str]) -> int:
    """How many cards at the bottom of a pile a move left alone."""
    kept = min(len(before), len(after))
    while before[:kept] != after[:kept]:
        kept -= 1
    return kept


def ply_in_address(last: int, otherwise: int) -> int:
    """A link to a move past the end opens at the end."""
    ply = query_param("ply")
    if ply is None:
        return otherwise
    return last if ply == "end" else min(read_number(ply, "The move", 0, MAX_COUNT), last)


def show_table(
    games: Sequence[Mapping[str, Any]],
    address: Mapping[str, str],
    ply: int,
    actions: Mapping[str, str],
    on_action: Callable[[Action], None],
    **more: Any,
) -> None:
    """Show the games at `ply`. From then on the table keeps its own ply, and writes it with
    `address` into the browser's address bar, so that stepping needs no word to the server.
    """

    def answer(action: Action) -> None:
        st.session_state["answers"] = st.session_state.get("answers", 0) + 1
        on_action(action)

    deals = [(game["cards"], game["piles"]) for game in games]
    content = {
        "games": games,
        "deals": zlib.crc32(repr(deals).encode()),
        "answers": st.session_state.get("answers", 0),
        "address": address,
        "ply": ply,
        "actions": list(actions.items()),
    }
    card_table(content | more, answer)


def go_to(address: Mapping[str, str], **changes: object) -> None:
    """From the table's own address, which the server's copy may lag behind."""
    navigate(**{**dict.fromkeys(st.query_params), **address, **changes})
