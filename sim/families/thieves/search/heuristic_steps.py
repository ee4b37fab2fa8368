"""The steps that heuristic searches try. These rules can miss a win, so no proof may use them."""

from sim.cards import HOME, MAX_COLUMNS, NO_CARD, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import copy_into, has, only
from sim.compile.record import Array
from sim.engine.codes import card_of, face, is_cell, source_of, target_of
from sim.engine.interface import Hidden
from sim.families.thieves.engine.board import (
    Board,
    card_under,
    cards_in_cells,
    children,
    empty_columns,
    free_cells,
    goes_home,
    is_built,
    piece_showing,
    run_head,
    top_card,
)
from sim.families.thieves.engine.carry import cards_moved, longest_carry, parking_spaces
from sim.families.thieves.search.steps import (
    Pruning,
    add_turning_steps,
    add_waste_steps,
    list_steps,
)


@routine
def list_heuristic_steps(
    board: Board,
    hidden: Hidden,
    pruning: Pruning,
    stock_cycles: bool,
    thorough: bool,
    spare: Board,
    steps: Array,
) -> int:
    """Fill `steps` with those from `list_steps` that have a purpose, and count them.

    If `thorough`, those that seem to have none are listed too. A run that could be moved card
    by card through the spaces and cells is moved in one step.

    Turns of the stock are left to the caller, and so are plays from the waste if `stock_cycles`.
    """
    groups = board.groups
    board.groups = groups or parking_spaces(board) | free_cells(board) != 0
    listed = list_steps(board, hidden, pruning, spare, steps)
    board.groups = groups

    # The cards that could use a parent. Where the stock goes round, any card may be next.
    needing_a_parent = board.pack if stock_cycles else only(top_card(board, WASTE))
    needing_a_parent |= cards_in_cells(board)
    for column in range(board.columns):
        needing_a_parent |= only(face(run_head(board, column)))

    found = 0
    for index in range(listed):
        step = steps[index]
        carries = groups or cards_moved(board, step) <= longest_carry(board, target_of(step))
        in_layer = card_of(step) != NO_CARD and not (stock_cycles and source_of(step) == WASTE)
        if in_layer and carries and (thorough or _has_purpose(board, step, needing_a_parent)):
            steps[found] = step
            found += 1
    return found


@routine
def add_waste_plays(board: Board, hidden: Hidden, spare: Board, steps: Array, found: int) -> int:
    """Add each play of a card that is on top of the waste or can be brought there."""
    copy_into(spare, board)
    return add_turning_steps(spare, hidden, steps, add_waste_steps(board, 0, steps, found))


@inline
def _has_purpose(board: Board, step: int, needing_a_parent: int) -> bool:
    """Whether a step that undoes work, by a take-back or by splitting a run, may be worth it."""
    card, source, target = card_of(step), source_of(step), target_of(step)
    if source == HOME:
        followers = children(board, only(card))
        is_needed = (followers | children(board, followers)) & needing_a_parent != 0
        return is_needed and not is_cell(target)
    if source >= MAX_COLUMNS or target == HOME:
        return True
    piece = piece_showing(board, source, card)
    if not is_built(board, piece) or goes_home(board, card_under(board, piece)):
        return True
    if has(empty_columns(board), target) or is_cell(target):
        return children(board, only(card_under(board, piece))) & needing_a_parent != 0
    return not board.groups  # where cards move singly, a shorter run is easier to move
