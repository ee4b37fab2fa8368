"""One position of a game, for Python code."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from sim.errors import IllegalMoveError
from sim.family import Board, Hidden, Pile
from sim.formats.layout import Layout, read_layout, suit_advice
from sim.formats.other_programs import pysol_deal, to_solvitaire
from sim.formats.reading import read_any_format
from sim.formats.svg import to_svg
from sim.formats.text import to_plain_text
from sim.moves import Move, move_from_code
from sim.parsing.values import read_seed, require_type
from sim.rules import Rules, refuse_pysol_namesake

_TEXT_WIDTH = 80


class Position:
    """Where every card lies under a rule set, hidden cards included. It never changes.

    Make one with `deal` or one of the `from_` methods.

    >>> start = Position.deal("robie", 42)
    >>> len(start.play("draw").to_dict()["stock"]), len(start.to_dict()["stock"])
    (103, 104)
    """

    def __init__(self, _rules: Rules, _board: Board, _hidden: Hidden) -> None:
        self._rules, self._board, self._hidden = _rules, _board, _hidden

    @classmethod
    def deal(cls, rules: Rules | str, seed: int) -> "Position":
        """The position at ply 0 of a seed, from 0 to 2^63 - 1."""
        rules = Rules.parse(rules)
        return cls(rules, *rules.family.engine.deal(rules, read_seed(seed)))

    @classmethod
    def from_dict(cls, rules: Rules | str, position: Mapping[str, Any]) -> "Position":
        """Any arrangement of exactly the rule set's pack, in the form that `to_dict` gives."""
        rules = Rules.parse(rules)
        layout = read_layout(rules, position)
        made = cls(rules, *rules.family.engine.to_board(rules, layout))
        made._layout = layout  # which saves working it out again
        return made

    @classmethod
    def from_text(cls, rules: Rules | str, text: str) -> "Position":
        """A position written in any of the forms that `thieves solve --position` reads."""
        require_type(text, str, "The text", "a string, such as the result of to_text()")
        return cls._with_notes(Rules.parse(rules), text)[0]

    @classmethod
    def _with_notes(cls, rules: Rules, text: str) -> tuple["Position", list[str]]:
        """Like `from_text`, with a sentence on each thing that had to be assumed."""
        notes: list[str] = []
        return cls.from_dict(rules, read_any_format(rules, text, notes)), notes

    @classmethod
    def from_pysol(cls, rules: Rules | str, number: int | str) -> "Position":
        """The deal of a PySolFC game number, before that program's opening draw."""
        refuse_pysol_namesake(rules)
        rules = Rules.parse(rules)
        return cls.from_dict(rules, pysol_deal(rules, number))

    def to_text(self) -> str:
        """One pile a line, with face-down cards in angle brackets."""
        return to_plain_text(self.rules, self._layout)

    def to_solvitaire(self) -> dict[str, Any]:
        """The JSON that Solvitaire reads, which has no place for `redeals_used`."""
        return to_solvitaire(self.rules, self._layout)

    def to_dict(self) -> dict[str, Any]:
        """`tableau`, `face_down`, `foundations`, and the game's other piles and counts."""
        return self._layout.to_dict()

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def home(self) -> int:
        """How many cards are on the foundations."""
        return int(self._board.home)

    @property
    def won(self) -> bool:
        return self.home == self.rules.cards

    def legal_moves(self) -> list[Move]:
        """Every legal move. A won game has none."""
        return [move_from_code(code) for code in self._legal_codes]

    def play(self, move: Move | str) -> "Position":
        """The position after a move. Raises `UnreadableMoveError` or `IllegalMoveError`."""
        move = Move(move)
        if move._code not in self._legal_codes:
            advice = suit_advice(self.rules, [move.card] if move.card else [])
            raise IllegalMoveError(f"{move} is illegal: {self._why_illegal(move)}.{advice}")
        board = self.rules.family.engine.after_move(self._board, self._hidden, move._code)
        return Position(self.rules, board, self._hidden)

    def _why_illegal(self, move: Move) -> str:
        if self.won:
            return "the game is already won"
        names = {pile.in_moves for pile in self._piles}
        for name in (move.source, move.target) if move.card else ():
            if name[0] == "t" and name not in names:
                return f"there are only {self.rules.columns} columns"
            if name not in names:
                return f"{self.rules} has no pile {name}"
        if move.source == move.target:
            return "a card must move to another pile"
        return self.rules.family.why_illegal(self, move)

    def _after(self, codes: Sequence[int]) -> "Position":
        """The position after a whole line of moves. It is much quicker than playing each."""
        board, played = self.rules.family.engine.after_line(self._board, self._hidden, codes)
        if played < len(codes):
            raise IllegalMoveError(f"Move {played + 1} is illegal.")
        return Position(self.rules, board, self._hidden)

    @cached_property
    def _legal_codes(self) -> list[int]:
        return self.rules.family.engine.legal_moves(self._board)

    @cached_property
    def _layout(self) -> Layout:
        return self.rules.family.engine.to_layout(self.rules, self._board, self._hidden)

    @property
    def _piles(self) -> list[Pile]:
        return self.rules.family.piles(self.rules, self.to_dict())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return (self.rules, self._layout) == (other.rules, other._layout)

    def __hash__(self) -> int:
        return hash((self.rules, self._layout))

    def __reduce__(self) -> tuple[Any, ...]:
        return Position.from_dict, (self.rules, self.to_dict())

    def __str__(self) -> str:
        """The board as a player sees it. `to_text` has the hidden cards too."""
        from sim.formats.terminal import draw_board  # here, so that workers need not load Rich

        return draw_board(self._piles, _TEXT_WIDTH).plain

    def _repr_svg_(self) -> str:
        return to_svg(self._piles)

    def __repr__(self) -> str:
        return f"<Position of {self.rules}, {self.home} of {self.rules.cards} cards home>"


def require_position(value: object) -> None:
    require_type(value, Position, "The position", 'a Position, such as Position.deal("robie", 42)')
