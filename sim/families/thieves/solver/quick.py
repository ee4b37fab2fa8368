"""The quick search: rounds of growing size, each a beam search and then attempts at a proof."""

from collections.abc import Callable
from functools import partial
from itertools import count

import numpy as np

from sim.cards import MAX_PLIES, STOCK, SUIT_STRIDE
from sim.families.thieves.search.steps import Pruning
from sim.families.thieves.solver import floating
from sim.families.thieves.solver.beam import (
    POSITIONS_A_NODE,
    find_win,
    layers_of,
    stock_cycles,
    weights_for,
)
from sim.families.thieves.solver.cycling_game import new_pool, search_cycling, winning_moves
from sim.families.thieves.solver.proof_steps import new_pruning
from sim.families.thieves.solver.scope import is_proved_for
from sim.families.thieves.solver.turning import steps_to_moves
from sim.formats.layout import foundation_cards
from sim.parsing.values import MAX_COUNT
from sim.position import Position
from sim.search.complete_search import Proof, run_watched, search_completely, seen_for
from sim.solving.limits import SearchResult, Watcher, unwatched

PRUNING_RULES: tuple[str, ...] = Pruning.dtype.names or ()
_FIRST_ROUND = 6_000  # positions, roughly
_GROWTH = 3
_LAST_ROUND = 1000  # ends a search whose beams keep emptying long before a huge budget is spent
_SHORT_STOCK = 32


#: A prover takes a position, how many positions to keep room for, a budget and a watcher.
Prover = Callable[[Position, int, int, Watcher], Proof]


def try_proof(
    position: Position,
    size: int,
    budget: int,
    watcher: Watcher = unwatched,
    pruning: tuple[str, ...] = PRUNING_RULES,
) -> Proof:
    """Run the complete search, with memory for `size` positions and a limit of `budget`."""
    switches = new_pruning(rule for rule in pruning if is_proved_for(rule, position))
    return search_completely(position, size, budget, watcher, switches)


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

    pool = floating.Pool(piles, waiting, floating.State.new(), seen_for(size, budget))
    result = run_watched(partial(floating.search_floating, pool), pool.seen, watcher)
    return Proof(result == floating.RELAXED_LOSS, None, int(pool.seen.counts.positions))


def try_cycling(position: Position, size: int, budget: int, watcher: Watcher = unwatched) -> Proof:
    """Like `try_proof`, on the cycling game. A win there may not be playable in the real game."""
    pool = new_pool(position, seen_for(size, budget))
    result = run_watched(partial(search_cycling, pool), pool.seen, watcher)
    path = pool.path[: pool.spare.depth + 1]
    steps = winning_moves(position, path) if result == floating.RELAXED_WIN else None
    return Proof(result == floating.RELAXED_LOSS, steps, int(pool.seen.counts.positions))


_PROVERS: dict[str, Prover] = {"floating_game": try_floating, "complete_search": try_proof}


def quick_search(position: Position, budget: int, watcher: Watcher = unwatched) -> SearchResult:
    """Search until there is a verdict or `budget` positions have been looked at.

    The budget only cuts the rounds short. So a verdict reached within one budget is reached in the
    same way, with the same line, within any larger one.
    """
    if position.won:
        return SearchResult("winnable", [], 0)
    spent, best, most_home = 0, [], -1

    def watch(positions: int) -> None:
        watcher(spent + positions)

    provers = [prover for rule, prover in _PROVERS.items() if is_proved_for(rule, position)]
    # A complete search rarely ends while a long stock is still to be dealt with in order.
    in_reach = stock_cycles(position) or position._board.height[STOCK] <= _SHORT_STOCK
    for number in count():
        size = min(_FIRST_ROUND * _GROWTH**number, MAX_COUNT)
        width = max(size // (POSITIONS_A_NODE * (layers_of(position) + 4)), 8)
        beam = find_win(position, weights_for(position, number), width, budget - spent, watch)
        spent += beam.positions
        if beam.most_home == position.rules.cards:
            return SearchResult("winnable", beam.steps, spent)
        if beam.most_home > most_home:
            best, most_home = beam.steps, beam.most_home

        size = 3 * size if in_reach else size // 12
        for prover in list(provers):
            if spent >= budget:
                break
            proof = prover(position, size, budget - spent, watch)
            spent += proof.positions
            if proof.lost:
                return SearchResult("unwinnable", best, spent)
            if proof.steps is not None and len(steps_to_moves(position, proof.steps)) < MAX_PLIES:
                return SearchResult("winnable", proof.steps, spent)
            # It won a relaxed game or ran out of memory, so a larger size would not help.
            if proof.positions < size:
                provers.remove(prover)
        if spent >= budget or not (provers or number < _LAST_ROUND):
            break
    return SearchResult("unknown", best, spent)
