"""Whether a position can be won, with every card known."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from sim._built_ins import DEFAULT_BUDGET
from sim._codes import MAX_PLIES, STOCK
from sim._game import positions_along
from sim._notation import Move, move_from_code
from sim._position import Position
from sim._search.lines import spell_out
from sim._search.proofs import Proof, can_float, try_floating, try_proof
from sim._search.wins import goes_round, hunt_win, layers_of, style_for
from sim._spelling import MAX_COUNT, read_count

_FIRST_ROUND = 6_000  # positions, roughly
_GROWTH = 3
_LAST_ROUND = 1000  # ends a search whose hunts keep running dry well within a huge budget
_SHORT_STOCK = 32


@dataclass(frozen=True)
class Solution:
    """`winnable` with the moves of a win; `unwinnable`, which is proved; or else `unknown`."""

    verdict: str
    moves: list[Move]
    positions: int  # how many were looked at


class Finding(NamedTuple):
    verdict: str
    steps: list[int]  # of a win, or else of the attempt that got most cards home
    positions: int


def solve(position: Position, budget: int | str = DEFAULT_BUDGET) -> Solution:
    """Search about `budget` positions at most, in under 1 GB. The result is the same everywhere.

    >>> solve(Position.deal("robie", 1)).verdict
    'winnable'
    """
    verdict, steps, positions = search(position, read_count(budget, "The budget"))
    moves = list(map(move_from_code, spell_out(position, steps))) if verdict == "winnable" else []
    if verdict == "winnable" and not positions_along(position, moves)[-1].won:
        raise AssertionError("the solver's line does not win")
    return Solution(verdict, moves, positions)


def search(position: Position, budget: int) -> Finding:
    """Rounds of growing size: in each, a hunt for a win and then attempts at a proof.

    The budget only cuts the rounds short. So a verdict reached within one budget is reached in the
    same way, with the same line, within any larger one.
    """
    if position.won:
        return Finding("winnable", [], 0)
    spent, best, most_home = 0, [], -1
    provers: list[Callable[[Position, int, int], Proof]] = [try_proof]
    if can_float(position):
        provers.insert(0, try_floating)
    # A complete search rarely ends while a long stock is still to be dealt with in order.
    in_reach = goes_round(position) or position._board.height[STOCK] <= _SHORT_STOCK
    for number in count():
        size = min(_FIRST_ROUND * _GROWTH**number, MAX_COUNT)
        width = max(size // (3 * (layers_of(position) + 4)), 8)
        hunt = hunt_win(position, style_for(position, number), width, budget - spent)
        spent += hunt.positions
        if hunt.most_home == position.rules.cards:
            return Finding("winnable", hunt.steps, spent)
        if hunt.most_home > most_home:
            best, most_home = hunt.steps, hunt.most_home

        size = 3 * size if in_reach else size // 12
        for prover in list(provers):
            if spent >= budget:
                break
            proof = prover(position, size, budget - spent)
            spent += proof.positions
            if proof.lost:
                return Finding("unwinnable", best, spent)
            if proof.steps is not None and len(spell_out(position, proof.steps)) < MAX_PLIES:
                return Finding("winnable", proof.steps, spent)
            if proof.positions < size:  # it won a relaxed game, or memory ran out: more is no use
                provers.remove(prover)
        if spent >= budget or not (provers or number < _LAST_ROUND):
            break
    return Finding("unknown", best, spent)
