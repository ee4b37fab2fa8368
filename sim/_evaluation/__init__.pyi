from .features import Weights as Weights, weight_schedule as weight_schedule
from .incremental import (
    PileScores as PileScores,
    Sums as Sums,
    add_up as add_up,
    changed_piles as changed_piles,
    every_pile as every_pile,
)
from .network import (
    CERTAIN as CERTAIN,
    Network as Network,
    Workspace as Workspace,
    final_worth as final_worth,
    log_odds as log_odds,
    network_name as network_name,
    new_workspace as new_workspace,
    shipped_network as shipped_network,
    win_chance as win_chance,
)
from .score import (
    CORE_MASK as CORE_MASK,
    UNWEIGHED as UNWEIGHED,
    CardValues as CardValues,
    read_stock as read_stock,
    score_table as score_table,
)
from .tip_checks import (
    HIGHEST_LOW_RANK as HIGHEST_LOW_RANK,
    best_build as best_build,
    cards_above_wanted as cards_above_wanted,
    gains_by_going_home as gains_by_going_home,
    is_lagging as is_lagging,
    is_long_and_high as is_long_and_high,
    is_middle as is_middle,
    plays_now as plays_now,
    twin_depth as twin_depth,
    uncovers_a_play as uncovers_a_play,
)
from .weight_tables import (
    ONE as ONE,
    WeightTable as WeightTable,
    fair_weights as fair_weights,
    game_kind as game_kind,
    is_fraction_weight as is_fraction_weight,
    shaken_weights as shaken_weights,
    solver_weights as solver_weights,
    weight_limits as weight_limits,
    weight_matters as weight_matters,
)
