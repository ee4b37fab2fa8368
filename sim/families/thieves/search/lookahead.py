"""A fair search of the moves that can be made before the next card is seen.

It is handed a `Board` alone. Whatever a move would turn up is read from a blank `Hidden`, and a
plan is followed only as far as the first such move.

The score, which is quick to work out, says which position to look at next. The positions looked at
are then compared by *merit*: the score, plus the network's judgement, less a cost for the moves
made. A player that is stuck has other priorities (see `search_ahead`).
"""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_COLUMNS, NO_MOVE, STOCK, UNKNOWN
from sim.compile.jit import inline, routine
from sim.compile.primitives import advance, copy_into, has, signed
from sim.compile.record import Array, Record, field
from sim.engine.interface import Hidden, blank_hidden, height, is_won, unseen_count
from sim.families.thieves.engine.board import Board, has_seen_cycle, may_redeal, talon_size
from sim.families.thieves.engine.carry import cards_moved
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.evaluation.inputs import Places
from sim.families.thieves.evaluation.score import weight_schedule
from sim.families.thieves.evaluation.weight_tables import ONE, WeightTable
from sim.families.thieves.search.counting import count_ahead, list_unseen
from sim.families.thieves.search.frontier import (
    ROOT,
    Frontier,
    empty_queue,
    enqueue_position,
    enqueue_steps,
    make_node,
    new_frontier,
    next_candidate,
)
from sim.families.thieves.search.heuristic_steps import add_waste_plays, list_heuristic_steps
from sim.families.thieves.search.restrictions import (
    Restrictions,
    forbids_moves,
    keep_allowed,
    may_turn_stock,
    new_restrictions,
)
from sim.families.thieves.search.steps import turns_of
from sim.rules import Rules
from sim.search.network import Network, Workspace, log_odds, new_workspace

_ENDGAME_FACTOR = 20  # multiplies the effort once there is nothing left to draw
_NODES_PER_EFFORT = 4  # nodes for each unit of effort
_MOST_NODES = 200_000
#: The room for a thorough search. Building in suit leaves far fewer ways to rearrange the cards.
_THOROUGH_NODES, _THOROUGH_NODES_IN_SUIT = 10_000, 3000
_MARGIN, _QUICK_MARGIN = 1400, 700
_HOPELESS = -2800  # the network's log odds for about one chance in 250
_MOVE_COST = 2  # what one move costs, in score
_COST_IN_MERIT = 16  # multiplies that in a merit, which is on the network's larger scale
_THOROUGH_STEP_COST = -20  # a reward, which leads the search down long lines
# Parts of a merit that are large enough to outweigh any score.
_CARD_HOME = 1 << 32
PROGRESS = 1 << 42
_RULED_OUT = -(1 << 50)


class SearchState(Record):
    effort: int = field(np.int64)  # how many positions in a row may bring no improvement
    #: The network judges only positions whose score is within this much of the highest so far.
    margin: int = field(np.int64)
    is_thorough: bool = field(np.bool_)  # whether it makes a thorough search before giving up

    stuck: bool = field(np.bool_)  # set before each search
    knows_all: bool = field(np.bool_)  # whether this search has worked out the last unseen card
    has_tried_to_solve: bool = field(np.bool_)  # in this game
    nodes: int = field(np.int64)  # of the latest search
    top_score: int = field(np.int64)  # the highest in that search
    steps: int = field(np.int64)  # in the plan
    complete: bool = field(np.bool_)  # whether to turn the stock after the plan, not search again

    # For `planning`. The first two count the cards that were in the stock or waste, or face down.
    stuck_at: int = field(np.int64)
    pass_began_at: int = field(np.int64)
    moved_in_pass: bool = field(np.bool_)


class Planner(NamedTuple):
    state: SearchState
    schedules: Array  # of weights, by whether a redeal is left and by the cards to come
    network: Network
    workspace: Workspace
    restrictions: Restrictions
    blank: Hidden
    frontier: Frontier
    merits: Array  # by node
    cores: Array  # by node, that of the position to which its plan would be followed
    path_costs: Array  # by node
    plan: Array  # steps, from last to first


def new_planner(
    rules: Rules,
    weight_table: WeightTable,
    network: Network,
    effort: int,
    restrictions: Restrictions | None = None,
    quick: bool = False,
) -> Planner:
    """A `quick` planner, for rollouts and training, cuts corners that seldom matter."""
    nodes = _NODES_PER_EFFORT * _ENDGAME_FACTOR * effort + 100
    if not quick:
        nodes = max(nodes, _THOROUGH_NODES_IN_SUIT if rules.build == "suit" else _THOROUGH_NODES)
    nodes = min(nodes, _MOST_NODES)
    margin = _QUICK_MARGIN if quick else _MARGIN
    redealt = weight_table | {"waste": weight_table["to_be_redealt"], "fits_near_top": [0, 0]}
    return Planner(
        SearchState.new(effort=effort, margin=margin, is_thorough=not quick),
        np.stack([weight_schedule(rules, weight_table), weight_schedule(rules, redealt)]),
        network,
        new_workspace(Places.new()),
        new_restrictions({}) if restrictions is None else restrictions,
        blank_hidden(),
        new_frontier(nodes),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int32),
    )


@inline
def turned_up(board: Board) -> bool:
    """Whether the way to a searched position showed a new card."""
    return has(board.tops, UNKNOWN)


@routine
def search_ahead(start: Board, planner: Planner) -> int:
    """The node of the position with most merit.

    A player is `stuck` if turning the stock gains nothing. It then prefers a position that shows a
    new card or has played one from a stock or waste that goes round, and failing that, the one with
    most cards home. If it finds nothing and would have to give up, it makes one thorough search.
    """
    state, stuck = planner.state, planner.state.stuck
    if state.is_thorough and not state.has_tried_to_solve and unseen_count(start) <= 1:
        state.has_tried_to_solve = True
        win = _solve(start, planner)
        if win != ROOT:
            return win
    endgame = stuck and stock_move(start) == NO_MOVE
    effort = state.effort * (_ENDGAME_FACTOR if endgame else 1)
    best = _search(start, planner, effort, False)
    gives_up = best == ROOT and (endgame or (stuck and has_seen_cycle(start)))
    return _search(start, planner, 0, True) if gives_up and state.is_thorough else best


@routine
def _solve(start: Board, planner: Planner) -> int:
    """With one card unseen, nothing is hidden. Search to the end for a win, else give ROOT."""
    state, blank, last = planner.state, planner.blank, planner.workspace.scratch.pile
    if stock_move(start) == NO_MOVE and unseen_count(start) == 0:
        return ROOT  # the usual search is then the same
    if log_odds(start, planner.network, planner.workspace) < _HOPELESS:
        return ROOT
    stuck, state.stuck, state.knows_all = state.stuck, True, True
    _set_last_card(blank, last[0] if list_unseen(start, last) else UNKNOWN)
    node = _search(start, planner, state.effort * _ENDGAME_FACTOR, False)
    _set_last_card(blank, UNKNOWN)
    state.stuck, state.knows_all = stuck, False
    return node if is_won(planner.frontier.boards[node]) else ROOT


@inline
def _set_last_card(blank: Hidden, piece: int) -> None:
    blank.stock[0] = piece
    for column in range(MAX_COLUMNS):
        blank.face_down[column, 0] = piece


@routine
def _search(start: Board, planner: Planner, effort: int, thorough: bool) -> int:
    """Search until `effort` positions in a row have brought no better one.

    A `thorough` search also tries moves that seem pointless, and favours long lines, which get
    further among the many ways to rearrange the same runs. It takes the first real gain it finds.
    """
    state, frontier = planner.state, planner.frontier
    _begin(start, planner)
    best, node, state.top_score = ROOT, 0, _RULED_OUT
    while frontier.queue[0] and node < len(planner.merits):
        candidate = next_candidate(frontier)
        board = make_node(planner.blank, frontier, candidate, node)
        before = frontier.boards[candidate.parent]
        move_cost = _THOROUGH_STEP_COST if thorough else _move_cost(before, candidate.step)
        path_cost = planner.path_costs[candidate.parent] + move_cost if node else 0
        planner.path_costs[node] = frontier.search.path_cost = path_cost
        score = 0 if thorough else candidate.score - _COST_IN_MERIT * path_cost
        planner.merits[node] = _merit(start, board, score, planner)
        is_past_plan = turned_up(before)
        planner.cores[node] = planner.cores[candidate.parent] if is_past_plan else candidate.core
        if is_won(board) or planner.merits[node] > planner.merits[best]:
            best = node
        node += 1
        has_a_choice = best != ROOT if thorough else planner.merits[best] > _RULED_OUT
        if is_won(board) or (has_a_choice and node - best > effort):
            break
        _expand(planner, node - 1, thorough)
    state.nodes = node
    return best


@inline
def _begin(start: Board, planner: Planner) -> None:
    frontier, redeals = planner.frontier, may_redeal(start)
    to_come = talon_size(start) if redeals else height(start, STOCK)
    copy_into(frontier.weights, planner.schedules[int(redeals), to_come])
    count_ahead(start, frontier.card_values)
    frontier.search.stamp = advance(frontier.search.stamp)
    frontier.search.path_cost = 0
    empty_queue(frontier)
    copy_into(frontier.boards[ROOT], start)
    enqueue_position(planner.blank, frontier, start, ROOT, NO_MOVE)


@inline
def _expand(planner: Planner, node: int, thorough: bool) -> None:
    frontier, blank, restrictions = planner.frontier, planner.blank, planner.restrictions
    board, spare, steps = frontier.boards[node], frontier.spare, frontier.steps
    cycles = has_seen_cycle(board) or planner.state.knows_all
    found = list_heuristic_steps(board, blank, frontier.switches, cycles, thorough, spare, steps)
    if cycles:
        found = add_waste_plays(board, blank, spare, steps, found)
    if forbids_moves(restrictions):
        found = keep_allowed(board, blank, restrictions, planner.state.stuck, spare, steps[:found])
    enqueue_steps(blank, frontier, node, found)


@inline
def _merit(start: Board, board: Board, score: int, planner: Planner) -> int:
    state = planner.state
    if state.stuck:
        plays_from_talon = may_redeal(start) and talon_size(board) < talon_size(start)
        if state.knows_all or not (turned_up(board) or plays_from_talon):
            return _CARD_HOME * board.home + score
    else:
        allowed = turned_up(board) or may_turn_stock(start, board, planner.restrictions)
        if not allowed or score < state.top_score - state.margin:
            return _RULED_OUT
        state.top_score = max(state.top_score, score)
    return PROGRESS * state.stuck + score + _judgement(board, planner)


@inline
def _judgement(board: Board, planner: Planner) -> int:
    weight = planner.frontier.weights.network
    return weight * log_odds(board, planner.network, planner.workspace) // ONE if weight else 0


@inline
def _move_cost(board: Board, step: int) -> int:
    """A small cost for each move in a step, so that a tiny gain does not justify many moves."""
    cards = 1 if board.groups else cards_moved(board, step)
    return _MOVE_COST * cards * (cards + 1) // 2 + turns_of(step)


@inline
def ran_out_of_room(planner: Planner) -> bool:
    """Whether the latest search was cut short. Another then follows its plan."""
    return planner.state.nodes == len(planner.merits)


@routine
def make_plan(planner: Planner, node: int) -> None:
    """Note the steps to a node, up to the first that shows a new card."""
    state, boards, trail = planner.state, planner.frontier.boards, planner.frontier.trail
    cut_short = ran_out_of_room(planner) and node != ROOT
    would_stop = stock_move(boards[node]) == NO_MOVE and node != ROOT
    state.complete = not (turned_up(boards[node]) or cut_short or would_stop)
    state.steps = 0
    while node != ROOT:
        parent = signed(trail[node, 0])
        if not turned_up(boards[parent]):
            planner.plan[state.steps] = trail[node, 1]
            state.steps += 1
        node = parent
