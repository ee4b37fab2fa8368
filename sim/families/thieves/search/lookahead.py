"""A fair search of the moves that can be made before the next card is seen.

It is handed a `Board` alone. Whatever a move would turn up is read from a blank `Hidden`, and a
plan is followed only as far as the first such move.

The score, which is quick to work out, says which position to look at next. The positions looked at
are then compared by *merit*: the score, plus the network's judgement, less a cost for the moves
made. A player that is stuck has other priorities (see `search_ahead`).
"""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_COLUMNS, NO_CARD, NO_MOVE, STOCK, UNKNOWN
from sim.compile.jit import inline, routine
from sim.compile.primitives import advance, copy_into, has, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import card_of
from sim.engine.interface import Hidden, blank_hidden, height, is_won, unseen_count
from sim.engine.loop import Turn, next_planned
from sim.families.thieves.engine.board import Board, has_seen_cycle, may_redeal, talon_size
from sim.families.thieves.engine.carry import cards_moved
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.evaluation.inputs import Places
from sim.families.thieves.evaluation.score import weight_schedule
from sim.families.thieves.evaluation.weight_tables import ONE, WeightTable
from sim.families.thieves.search.counting import count_ahead, list_unseen
from sim.families.thieves.search.frontier import (
    ROOT,
    Candidate,
    Frontier,
    empty_queue,
    enqueue_position,
    enqueue_steps,
    make_node,
    new_frontier,
    next_candidate,
)
from sim.families.thieves.search.habits import Tips, follow_tips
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
_SOLVING_FACTOR = 60  # and this, for a strong player's one search to the end of the game
#: Where any card of the stock can be reached, the shortest searches need a little more.
_SHORT_SEARCH, _CYCLE_EFFORT = 10, 2
_NODES_PER_EFFORT = 4  # nodes for each unit of effort
_MOST_NODES = 200_000
#: A thorough search has this many nodes for each unit of effort. It looks a few steps deep, and one
#: step further for each unit, up to a limit.
_THOROUGH_NODES, _THOROUGH_DEPTH, _MOST_THOROUGH_DEPTH = 30, 3, 20
_MARGIN, _QUICK_MARGIN = 1400, 700
_HOPELESS = -2800  # the network's log odds for about one chance in 250
#: What one move costs, in score. It keeps a search among short lines, which spares needless moves.
#: Building in suit leaves far fewer ways to rearrange the cards.
_MOVE_COST, _MOVE_COST_IN_SUIT = 30, 10
_COST_IN_MERIT = 2  # multiplies that in a merit, which is on the network's larger scale
#: The merit that a plan needs beyond the tips' line, at an effort of 1. It falls with its square.
_HABIT_BONUS = 2400
_THOROUGH_STEP_COST = -20  # a reward, which leads the search down long lines
# Parts of a merit that are large enough to outweigh any score.
_CARD_HOME = 1 << 32
PROGRESS = 1 << 42
_RULED_OUT = -(1 << 50)


class SearchState(Record):
    effort: int = field(np.int64)  # how many positions in a row may bring no improvement
    #: The network judges only positions whose score is within this much of the highest so far.
    margin: int = field(np.int64)
    move_cost: int = field(np.int64)
    #: Whether it tries the tips' line and solves endgames, and searches thoroughly before it stops.
    is_thorough: bool = field(np.bool_)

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
    tips: Tips
    turn: Turn  # for following the tips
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
    nodes = min(_NODES_PER_EFFORT * _ENDGAME_FACTOR * effort + 100, _MOST_NODES)
    margin = _QUICK_MARGIN if quick else _MARGIN
    move_cost = _MOVE_COST_IN_SUIT if rules.build == "suit" else _MOVE_COST
    redealt = weight_table | {"waste": weight_table["to_be_redealt"], "fits_near_top": [0, 0]}
    return Planner(
        SearchState.new(effort=effort, margin=margin, is_thorough=not quick, move_cost=move_cost),
        np.stack([weight_schedule(rules, weight_table), weight_schedule(rules, redealt)]),
        network,
        new_workspace(Places.new()),
        new_restrictions({}) if restrictions is None else restrictions,
        Tips.new(**dict.fromkeys(Tips.dtype.names or (), True)),
        Turn.new(),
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
    if has_seen_cycle(start) and effort < _SHORT_SEARCH:
        effort += _CYCLE_EFFORT
    best = _search(start, planner, effort, False)
    if state.is_thorough and not (stuck or has_seen_cycle(start)):
        return _or_by_habit(start, best, planner)
    gives_up = best == ROOT and (endgame or (stuck and has_seen_cycle(start)))
    return _search(start, planner, 0, True) if gives_up and state.is_thorough else best


@routine
def _or_by_habit(start: Board, best: int, planner: Planner) -> int:
    """Add the line that the tips would play, and choose it unless `best` is clearly better.

    So a search that is too short to find the obvious moves does not miss them.
    """
    frontier, blank, turn, steps = planner.frontier, planner.blank, planner.turn, planner.plan[:1]
    turn.stock_move, turn.planned, turn.followed = stock_move(start), 0, 0
    state, node, board, end = planner.state, ROOT, frontier.boards[ROOT], planner.state.nodes
    while end < len(planner.merits) and not turned_up(board):
        if turn.followed < turn.planned:
            steps[0] = next_planned(turn)
        else:
            turn.planned = turn.followed = 0
            steps[0] = follow_tips(board, planner.tips, turn)
        if card_of(steps[0]) == NO_CARD:
            break
        if not keep_allowed(board, blank, planner.restrictions, False, frontier.spare, steps):
            break
        board = make_node(blank, frontier, Candidate(0, node, signed(steps[0]), 0), end)
        node, end = end, end + 1
    if node == ROOT or is_won(frontier.boards[best]):
        return best
    _start_queue(board, planner)
    score, _, _, planner.cores[node] = next_candidate(frontier)
    cost = state.move_cost * (1 + _COST_IN_MERIT) * (end - state.nodes)
    state.top_score = _RULED_OUT
    planner.merits[node] = _merit(start, board, score - cost, planner)
    is_better = planner.merits[node] + _HABIT_BONUS // state.effort**2 > planner.merits[best]
    return node if is_won(board) or (is_better and planner.merits[node] > _RULED_OUT) else best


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
    factor = _SOLVING_FACTOR if state.effort > _SHORT_SEARCH else _ENDGAME_FACTOR
    node = _search(start, planner, state.effort * factor, False)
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
    room = min(len(planner.merits), _THOROUGH_NODES * state.effort if thorough else _MOST_NODES)
    deepest = min(_THOROUGH_DEPTH + state.effort, _MOST_THOROUGH_DEPTH)
    while frontier.queue[0] and node < room:
        candidate = next_candidate(frontier)
        board = make_node(planner.blank, frontier, candidate, node)
        before = frontier.boards[candidate.parent]
        move_cost = (
            _THOROUGH_STEP_COST if thorough else _move_cost(before, candidate.step, state.move_cost)
        )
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
        if not thorough or path_cost > _THOROUGH_STEP_COST * deepest:
            _expand(planner, node - 1, thorough)
    state.nodes = node
    return best


@inline
def _begin(start: Board, planner: Planner) -> None:
    frontier, redeals = planner.frontier, may_redeal(start)
    to_come = talon_size(start) if redeals else height(start, STOCK)
    copy_into(frontier.weights, planner.schedules[int(redeals), to_come])
    count_ahead(start, frontier.card_values)
    copy_into(frontier.boards[ROOT], start)
    _start_queue(start, planner)


@inline
def _start_queue(board: Board, planner: Planner) -> None:
    frontier = planner.frontier
    frontier.search.stamp = advance(frontier.search.stamp)
    frontier.search.path_cost = 0
    empty_queue(frontier)
    enqueue_position(planner.blank, frontier, board, ROOT, NO_MOVE)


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
def _move_cost(board: Board, step: int, cost: int) -> int:
    """A small cost for each move in a step, so that a tiny gain does not justify many moves."""
    cards = 1 if board.groups else cards_moved(board, step)
    return cost * cards * (cards + 1) // 2 + turns_of(step)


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
