"""A searching player's cycle: search, make the planned moves, turn the stock.

A player calls `adopt_plan` for as long as it `needs_plan`, and then makes the `next_step`.

Where redeals are unlimited and the stock has been seen, plans turn the stock themselves, to reach
the cards that they play. If several cards are drawn at a time, each play changes which others can
be reached, so the player first looks through the whole stock and plays nothing.

Play cannot loop. *Progress* is turning a card up, or playing one from the stock or waste, and can
be made only so often. Two searches with no turn of the stock between them use the same merits (see
`lookahead`), and each plan makes progress or raises the merit. A player that makes no progress in a
whole pass, or that finds no plan where its plans turn the stock, is *stuck* until it makes some. A
stuck player's merits do not change as the stock turns, so it soon runs out of plans, and stops.
"""

from sim.cards import NO_MOVE, REDEAL, UNLIMITED
from sim.compile.jit import inline, routine
from sim.compile.primitives import signed
from sim.compile.record import Array
from sim.engine.interface import is_won
from sim.families.thieves.engine.board import Board, has_seen_cycle, may_redeal, talon_size
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.search.frontier import ROOT
from sim.families.thieves.search.lookahead import Planner, SearchState, make_plan, ran_out_of_room
from sim.families.thieves.search.restrictions import may_turn_stock

_NEVER = -1


@inline
def start_game(planner: Planner) -> None:
    state = planner.state
    state.steps, state.complete, state.moved_in_pass = 0, False, False
    state.stuck_at = state.pass_began_at = _NEVER
    state.has_tried_to_solve = False


@inline
def needs_plan(board: Board, planner: Planner) -> bool:
    """Whether to search now. If so, this also notes whether the player is stuck."""
    state = planner.state
    first_look = board.redeals == UNLIMITED and board.draw > 1 and not has_seen_cycle(board)
    if state.steps or state.complete:
        return False
    idle = may_redeal(board) and state.stuck_at == out_of_reach(board)
    state.stuck = idle or stock_move(board) == NO_MOVE
    return not (first_look and may_turn_stock(board, board, planner.restrictions))


@inline
def adopt_plan(planner: Planner, node: int) -> None:
    """Set out for a node of the latest search."""
    state, start = planner.state, planner.frontier.boards[ROOT]
    make_plan(planner, node)
    if has_seen_cycle(start):
        state.complete = state.stuck and node == ROOT
        if node == ROOT:
            state.stuck_at = state.pass_began_at = out_of_reach(start)


@inline
def next_step(board: Board, planner: Planner) -> int:
    """The next step of the plan, or else a turn of the stock, or NO_MOVE to stop."""
    state = planner.state
    if state.steps:
        state.steps, state.moved_in_pass = state.steps - 1, True
        return signed(planner.plan[state.steps])
    # Where plans turn the stock themselves, turning it shows nothing that is worth a new search.
    state.complete = has_seen_cycle(board)
    return _redeal_or_stop(board, state) if stock_move(board) == REDEAL else stock_move(board)


@inline
def take_over(planner: Planner, other: Planner) -> None:
    """Go on with the game of another planner, which has made every step of its plan."""
    state, theirs = planner.state, other.state
    state.steps, state.complete, state.moved_in_pass = 0, theirs.complete, True
    state.stuck_at, state.pass_began_at = theirs.stuck_at, theirs.pass_began_at


@inline
def become_stuck(board: Board, planner: Planner) -> None:
    """Take over from a player that has been through the stock and found no more to do."""
    state = planner.state
    state.steps, state.complete, state.moved_in_pass = 0, False, True
    state.has_tried_to_solve = True  # which such a player does not do
    state.stuck_at = state.pass_began_at = out_of_reach(board)


@inline
def _redeal_or_stop(board: Board, state: SearchState) -> int:
    cards = out_of_reach(board)
    if state.stuck_at == cards and not state.moved_in_pass:
        return NO_MOVE
    if state.pass_began_at == cards:
        state.stuck_at = cards
    state.pass_began_at, state.moved_in_pass = cards, False
    return REDEAL


@inline
def out_of_reach(board: Board) -> int:
    """How many cards are in the stock or waste, or face down. Progress lowers this."""
    cards = talon_size(board)
    for column in range(board.columns):
        cards += board.face_down[column]
    return cards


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
