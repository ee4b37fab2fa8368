"""The quick search: rounds of growing size, each a beam search and then attempts at a proof."""

from itertools import count

from sim._codes import MAX_PLIES, STOCK
from sim._parsing import MAX_COUNT
from sim._position import Position
from sim._solver.beam_setup import POSITIONS_A_NODE, find_win, layers_of, stock_cycles, weights_for
from sim._solver.proofs import Prover, try_floating, try_proof
from sim._solver.result import SearchResult
from sim._solver.scope import is_proved_for
from sim._solver.shortening.lines import steps_to_moves
from sim._solver.watching import Watcher, unwatched

_FIRST_ROUND = 6_000  # positions, roughly
_GROWTH = 3
_LAST_ROUND = 1000  # ends a search whose beams keep emptying long before a huge budget is spent
_SHORT_STOCK = 32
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
