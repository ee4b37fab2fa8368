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
from .heuristic_steps import list_waste_plays as list_waste_plays
from .lookahead import (
    Planner as Planner,
    make_plan as make_plan,
    new_planner as new_planner,
    next_step as next_step,
    search_ahead as search_ahead,
    turned_up as turned_up,
)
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
    turns_of as turns_of,
)
