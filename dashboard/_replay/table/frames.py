"""A line of play as the table takes it: numbered cards, and how each move changes their piles."""

from collections.abc import Mapping, Sequence
from typing import Any

from pipeline._presentation import move_text
from sim import Move, Position
from sim._codes import RANK_LETTERS, SUIT_LETTERS

Piles = dict[str, list[Any]]  # each from the bottom up


class Frames:
    """Twins look alike, so each card has a number, by which the table can see it move."""

    def __init__(
        self, start: Position, moves: Sequence[Move], taken_from: Mapping[int, int] = {}
    ) -> None:
        """`taken_from` says, by a take-back's index, which foundation of its suit the card left."""
        self._start, self._taken_from = start, taken_from
        self.positions = [start]
        decks = range(start.rules.decks)
        self._foundations: Piles = {f"f{suit}{n}": [] for suit in SUIT_LETTERS for n in decks}
        faces = self._faces(start.to_dict(), None)
        self._cards = [card for pile in faces.values() for card in pile]
        numbers = iter(range(len(self._cards)))
        self._piles = {name: [next(numbers) for _ in pile] for name, pile in faces.items()}
        self._dealt = {name: list(pile) for name, pile in self._piles.items()}
        self._steps = [self._step(move) for move in moves]

    def content(self) -> dict[str, Any]:
        return {
            "cards": self._cards,
            "piles": self._dealt,
            "down": self._start.to_dict()["face_down"],
            "steps": self._steps,
            "redeals": bool(self._start.rules.redeals),
        }

    def _faces(self, layout: dict[str, Any], move: Move | None) -> Piles:
        tops = layout["foundations"] if move is None else []
        for top in tops:
            pile = self._foundation(top[1], 0)
            pile += [rank + top[1] for rank in RANK_LETTERS[: RANK_LETTERS.index(top[0]) + 1]]
        if move and move.card and "f" in (move.source, move.target):
            below = RANK_LETTERS.index(move.card[0])
            if move.target == "f":
                self._foundation(move.card[1], below).append(move.card)
            else:
                which = self._taken_from.get(len(self.positions) - 2, 0)
                self._foundation(move.card[1], below + 1, which).pop()
        columns = {f"t{n}": column for n, column in enumerate(layout["tableau"], 1)}
        return {"s": layout["stock"][::-1], "w": layout["waste"], **columns, **self._foundations}

    def _foundation(self, suit: str, height: int, preferred: int = 0) -> list[str]:
        names = sorted(self._foundations, key=lambda name: name != f"f{suit}{preferred}")
        piles = (self._foundations[name] for name in names if name[1] == suit)
        return next(pile for pile in piles if len(pile) == height)

    def _step(self, move: Move) -> dict[str, Any]:
        self.positions.append(self.positions[-1].play(move))
        layout = self.positions[-1].to_dict()
        faces, lifted, changed = self._faces(layout, move), [], {}
        for name, pile in self._piles.items():
            kept = _shared(list(map(self._cards.__getitem__, pile)), faces[name])
            if kept < max(len(pile), len(faces[name])):
                changed[name] = kept
                lifted += pile[kept:][::-1]
                del pile[kept:]
        for name, kept in changed.items():
            for face in faces[name][kept:]:
                number = next(n for n in lifted if self._cards[n] == face)
                lifted.remove(number)
                self._piles[name].append(number)
        changes = [[name, kept, self._piles[name][kept:]] for name, kept in changed.items()]
        return {
            "move": move,
            "text": move_text(move),
            "changes": changes,
            "down": layout["face_down"],
        }


def _shared(before: list[str], after: list[str]) -> int:
    """How many cards at the bottom of a pile a move left alone."""
    kept = min(len(before), len(after))
    while before[:kept] != after[:kept]:
        kept -= 1
    return kept
