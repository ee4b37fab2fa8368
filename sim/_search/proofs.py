"""Setting up the complete searches within their share of memory."""

from typing import NamedTuple

import numpy as np

from sim._codes import SUIT_STRIDE
from sim._layout import foundation_cards
from sim._position import Position
from sim._search import floating
from sim._search.exhaust import LOST, UNDECIDED, exhaust, new_memory
from sim._search.seen import Seen, new_seen
from sim._search.steps import Pruning

# Together about 600 MB, of which a search touches only what it needs.
_MAX_SLOTS = 1 << 24
_MAX_KEY_WORDS = 48_000_000
_MAX_DEPTH = 100_000
_WORDS_A_KEY = 24

ALL_RULES = ("symmetry", "settling", "late_turns", "whole_runs", "relaxation")


class Proof(NamedTuple):
    lost: bool
    steps: list[int] | None  # of a win
    positions: int


def _seen_for(size: int) -> Seen:
    slots = min(2 << size.bit_length(), _MAX_SLOTS)
    return new_seen(slots, min(size * _WORDS_A_KEY, _MAX_KEY_WORDS))


def try_proof(
    position: Position, size: int, budget: int, pruning: tuple[str, ...] = ALL_RULES
) -> Proof:
    """Search completely, with memory for `size` positions, or give up on looking at `budget`."""
    memory = new_memory(_seen_for(size), min(size + 2, _MAX_DEPTH))
    switches = Pruning.new(**dict.fromkeys(pruning, True))
    result = exhaust(position._board, position._hidden, switches, memory, min(size, budget))
    steps = None if result in (LOST, UNDECIDED) else memory.line[:result].tolist()
    return Proof(result == LOST, steps, int(memory.seen.counts.positions))


def can_float(position: Position) -> bool:
    """Whether the relaxed game of `floating` applies."""
    rules, layout = position.rules, position._layout
    rearranges_talon = rules.spaces == "refill" or rules.redeals != layout.redeals_used
    return rules.build == "suit" and not (rearranges_talon and (layout.waste or layout.stock))


def try_floating(position: Position, size: int, budget: int) -> Proof:
    """Like `try_proof`, on the relaxed game. It can show a loss, never a win."""
    rules, layout = position.rules, position._layout
    talon = layout.waste + layout.stock
    piles = floating.Piles.new(
        columns=rules.columns, decks=rules.decks, draw=rules.draw, talon_size=len(talon)
    )
    piles.talon[: len(talon)] = talon
    waiting = np.empty(floating.MAX_WAITING, floating.State.dtype)
    waiting[0] = floating.State.new(
        drawn=len(layout.waste), left=rules.cards - position.home, emptied=layout.tableau.count(())
    )
    start = waiting[0]
    for column, cards in enumerate(layout.tableau):
        piles.tableau[column, : len(cards)] = cards
        start.in_place[column] = len(cards)
        for card in cards[-1:]:
            start.hosts[card // SUIT_STRIDE] += floating.one_card(card)
    for top in layout.foundations:
        start.afloat[top // SUIT_STRIDE] += sum(map(floating.one_card, foundation_cards(top)))

    pool = floating.Pool(piles, waiting, floating.State.new(), _seen_for(size))
    result = floating.float_all(pool, min(size, budget))
    return Proof(result == floating.SUNK, None, int(pool.seen.counts.positions))
