"""Setting up the complete searches within their share of memory."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from sim._codes import SUIT_STRIDE
from sim._formats import foundation_cards
from sim._position import Position
from sim._search import Pruning
from sim._solver import floating
from sim._solver.complete_search import LOST, UNDECIDED, complete_search, new_workspace
from sim._solver.cycling_game.real_moves import winning_moves
from sim._solver.cycling_game.search import search_cycling
from sim._solver.cycling_game.start import new_pool
from sim._solver.scope import is_proved_for
from sim._solver.seen import Seen, new_seen
from sim._solver.watching import Watcher, unwatched, watched

# Together about 600 MB, of which a search touches only what it needs.
_MAX_SLOTS = 1 << 24
_MAX_KEY_WORDS = 48_000_000
_MAX_DEPTH = 100_000
_WORDS_A_KEY = 24

PRUNING_RULES: tuple[str, ...] = Pruning.dtype.names or ()


class Proof(NamedTuple):
    lost: bool
    steps: list[int] | None  # of a win
    positions: int


#: A prover takes a position, how many positions to keep room for, a budget and a watcher.
Prover = Callable[[Position, int, int, Watcher], Proof]


def _seen_for(size: int, budget: int) -> Seen:
    slots = min(2 << size.bit_length(), _MAX_SLOTS)
    return new_seen(slots, min(size * _WORDS_A_KEY, _MAX_KEY_WORDS), min(size, budget))


def _run(search: Callable[[], int], seen: Seen, watcher: Watcher) -> int:
    return watched(search, seen.counts.budget, seen.counts, seen.counts, watcher)


def try_proof(
    position: Position,
    size: int,
    budget: int,
    watcher: Watcher = unwatched,
    pruning: tuple[str, ...] = PRUNING_RULES,
) -> Proof:
    """Run the complete search, with memory for `size` positions and a limit of `budget`."""
    workspace = new_workspace(_seen_for(size, budget), min(size + 2, _MAX_DEPTH))
    switches = Pruning.new(**{rule: is_proved_for(rule, position) for rule in pruning})
    search = partial(complete_search, position._board, position._hidden, switches, workspace)
    result = _run(search, workspace.seen, watcher)
    steps = None if result in (LOST, UNDECIDED) else workspace.line[:result].tolist()
    return Proof(result == LOST, steps, int(workspace.seen.counts.positions))


def try_floating(position: Position, size: int, budget: int, watcher: Watcher = unwatched) -> Proof:
    """Like `try_proof`, on the floating game. It can show a loss, never a win."""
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

    pool = floating.Pool(piles, waiting, floating.State.new(), _seen_for(size, budget))
    result = _run(partial(floating.search_floating, pool), pool.seen, watcher)
    return Proof(result == floating.RELAXED_LOSS, None, int(pool.seen.counts.positions))


def try_cycling(position: Position, size: int, budget: int, watcher: Watcher = unwatched) -> Proof:
    """Like `try_proof`, on the cycling game. A win there may not be playable in the real game."""
    pool = new_pool(position, _seen_for(size, budget))
    result = _run(partial(search_cycling, pool), pool.seen, watcher)
    path = pool.path[: pool.spare.depth + 1]
    steps = winning_moves(position, path) if result == floating.RELAXED_WIN else None
    return Proof(result == floating.RELAXED_LOSS, steps, int(pool.seen.counts.positions))
