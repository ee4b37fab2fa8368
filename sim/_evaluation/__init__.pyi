from .features import Weights as Weights, weight_schedule as weight_schedule
from .incremental import (
    PileScores as PileScores,
    Sums as Sums,
    add_up as add_up,
    changed_piles as changed_piles,
    every_pile as every_pile,
)
from .score import (
    CORE_MASK as CORE_MASK,
    UNWEIGHED as UNWEIGHED,
    CardValues as CardValues,
    read_stock as read_stock,
    score_table as score_table,
)
from .weight_tables import (
    ONE as ONE,
    WeightTable as WeightTable,
    fair_weights as fair_weights,
    game_kind as game_kind,
    is_fraction_weight as is_fraction_weight,
    solver_weights as solver_weights,
    weight_limits as weight_limits,
    weight_matters as weight_matters,
)
