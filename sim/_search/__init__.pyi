from .frontier import (
    ROOT as ROOT,
    Frontier as Frontier,
    empty_queue as empty_queue,
    enqueue_position as enqueue_position,
    expand as expand,
    make_node as make_node,
    new_frontier as new_frontier,
    next_candidate as next_candidate,
)
from .heuristic_steps import add_waste_plays as add_waste_plays
from .lookahead import (
    Planner as Planner,
    new_planner as new_planner,
    search_ahead as search_ahead,
    turned_up as turned_up,
)
from .peeking import (
    Peek as Peek,
    forget_lines as forget_lines,
    new_peek as new_peek,
    search_with_peek as search_with_peek,
)
from .planning import (
    adopt_plan as adopt_plan,
    become_stuck as become_stuck,
    needs_plan as needs_plan,
    next_step as next_step,
    out_of_reach as out_of_reach,
    start_game as start_game,
)
from .restrictions import new_restrictions as new_restrictions
from .rollouts import (
    Rollouts as Rollouts,
    best_in_rollouts as best_in_rollouts,
    new_rollouts as new_rollouts,
    renew_budget as renew_budget,
)
from .steps import (
    MAX_STEPS as MAX_STEPS,
    TURNS_SHIFT as TURNS_SHIFT,
    Pruning as Pruning,
    apply_step as apply_step,
    list_steps as list_steps,
    move_of as move_of,
    turns_of as turns_of,
)
