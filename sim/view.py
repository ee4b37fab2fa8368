"""What a player sees of a position."""

import random
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Protocol

from sim.cards import MAX_PLIES, UNKNOWN
from sim.errors import IllegalMoveError, InputError
from sim.formats.layout import Layout, full_pack
from sim.moves import CARD_NAMES, Move
from sim.parsing.values import quoted, read_number, require_type
from sim.position import Position, require_position
from sim.rules import Rules

UNSEEN = "??"
_NAMES = CARD_NAMES | {UNKNOWN: UNSEEN}


def _names(cards: Iterable[int]) -> list[str]:
    return list(map(_NAMES.__getitem__, cards))


class _Shuffler(Protocol):
    def shuffle(self, cards: Any, /) -> None: ...


class View:
    """A position without its unseen cards, which read `??`. It holds no trace of their order.

    >>> view = View.of(Position.deal("klondike", 1))
    >>> view.tableau[2][:2], view.stock[:2], len(view.unseen), view.after("draw").waste
    (['??', '??'], ['??', '??'], 45, ['??'])
    """

    def __init__(self, _blind: Position, _ply: int, _memory: dict[Any, Any], _ends: bool) -> None:
        self._blind, self._ends = _blind, _ends
        #: The moves made so far in the game.
        self.ply = _ply
        #: Empty when a game starts, and the same dict at each of its moves.
        self.memory = _memory

    @classmethod
    def of(cls, position: Position, ply: int = 0, memory: dict[Any, Any] | None = None) -> "View":
        """What a player sees of this position, to try a strategy's function on."""
        require_position(position)
        require_type(memory, dict | None, "memory", "a dict")
        ply = read_number(ply, "ply", 0, MAX_PLIES)
        engine = position.rules.family.engine
        blind = Position(position.rules, engine.copy(position._board), engine.blank_hidden)
        return cls(blind, ply, {} if memory is None else memory, _ends=False)

    @property
    def rules(self) -> Rules:
        return self._blind.rules

    @property
    def tableau(self) -> list[list[str]]:
        """Each column from the bottom up; `t1` is the first."""
        return [_names(column) for column in self._layout.tableau]

    @property
    def face_down(self) -> list[int]:
        """How many cards of each column are face down."""
        return list(self._layout.face_down)

    @property
    def foundations(self) -> list[str]:
        """The top card of each foundation that has one."""
        return _names(self._layout.foundations)

    @property
    def king_foundations(self) -> list[str]:
        """The same, for the foundations that are built down from the king."""
        return _names(self._layout.king_foundations)

    @property
    def cells(self) -> list[str | None]:
        """The card in each cell, or None; `c1` is the first."""
        return list(map(_NAMES.get, self._layout.cells))

    @property
    def waste(self) -> list[str]:
        """From the bottom up, so the last card is the one that plays."""
        return _names(self._layout.waste)

    @property
    def stock(self) -> list[str]:
        """Next card first. They are all `??` until a redeal, after which they are remembered."""
        return _names(self._layout.stock)

    @property
    def redeals_used(self) -> int:
        return self._layout.redeals_used

    @property
    def unseen(self) -> list[str]:
        """The cards that the `??` stand for, by suit and rank."""
        seen = self._layout.card_counts()
        return _names(sorted((full_pack(self.rules) - seen).elements()))

    @property
    def home(self) -> int:
        """How many cards are on the foundations."""
        return self._blind.home

    @property
    def spaces(self) -> int:
        """How many columns are empty."""
        return sum(not column for column in self._layout.tableau)

    @property
    def won(self) -> bool:
        return self._blind.won

    def legal_moves(self) -> list[Move]:
        """Every legal move. There are none once `after` has turned up a `??`."""
        return [] if self._ends else self._blind.legal_moves()

    def after(self, move: Move | str) -> "View":
        """The view after a move, for looking ahead. A card that it turns up reads `??`."""
        move, board = Move(move), self._blind._board
        if self._ends:
            raise IllegalMoveError(
                f"{move} cannot be tried, because an earlier move turned up a card that has not "
                "been seen."
            )
        if move._code not in self._blind._legal_codes:
            raise IllegalMoveError(f"{move} is illegal here. Choose from legal_moves().")
        blind = self._blind.play(move)
        unseen = self.rules.family.engine.unseen
        ends = unseen(blind._board) < unseen(board)
        return View(blind, self.ply + 1, self.memory, ends)

    def sample(self, rng: _Shuffler = random) -> Position:
        """A full position that looks like this view, with the unseen cards shuffled.

        `rng` is a `random.Random` or a NumPy generator. The default is seeded for each move of a
        game, so games that use it repeat.
        """
        if not hasattr(rng, "shuffle"):
            raise InputError(
                f"rng must be a generator, such as random.Random(1), not {quoted(rng)}."
            )
        unseen = self.unseen
        rng.shuffle(unseen)

        def filled(cards: list[str]) -> list[str]:
            return [unseen.pop() if card == UNSEEN else card for card in cards]

        guess = {"tableau": list(map(filled, self.tableau))}
        piles = {"waste": filled(self.waste), "stock": filled(self.stock)}
        return Position.from_dict(self.rules, self.to_dict() | guess | piles)

    def to_dict(self) -> dict[str, Any]:
        """Like `Position.to_dict`, with `??` for each unseen card."""
        return self._layout.to_dict(_NAMES)

    @cached_property
    def _layout(self) -> Layout:
        return self._blind._layout

    def __eq__(self, other: object) -> bool:
        """Views are equal if they show the same cards, whatever their `ply` and `memory`."""
        return self._blind == other._blind if isinstance(other, View) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._blind)

    def __repr__(self) -> str:
        return f"<View of {self.rules} at ply {self.ply}, {self.home} cards home>"
