"""The few best plans of a search, for a player that goes on to test them."""

from sim._compile import Array, inline, routine
from sim._engine import has_seen_cycle, is_won
from sim._search.frontier import ROOT
from sim._search.lookahead import Planner, ran_out_of_room


@routine
def shortlist(planner: Planner, best: int, margin: int, nodes: Array) -> int:
    """Fill `nodes` with the best plans, starting with `best`, and count them.

    They differ in more than the arrangement of their runs, and are within `margin` of its merit.
    """
    merits, boards = planner.merits, planner.frontier.boards
    # Where one search follows another at once, only rising merit keeps play from looping.
    floor = merits[best] - margin
    if has_seen_cycle(boards[ROOT]):
        floor = max(floor, merits[ROOT])
    is_only_choice = planner.state.stuck or is_won(boards[best]) or ran_out_of_room(planner)
    plans, node = 0, best
    while node >= 0:
        nodes[plans], plans = node, plans + 1
        node, merit = -1, floor
        for other in range(0 if is_only_choice or plans == len(nodes) else planner.state.nodes):
            if merits[other] > merit and _is_another_plan(planner, other, nodes[:plans]):
                node, merit = other, merits[other]
    return plans


@inline
def _is_another_plan(planner: Planner, node: int, listed: Array) -> bool:
    alike = 0
    for other in listed:
        alike += planner.cores[other] == planner.cores[node]
    return alike == 0
