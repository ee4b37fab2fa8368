from .evidence import (
    Difference as Difference,
    Evidence as Evidence,
    Interval as Interval,
    Median as Median,
    Share as Share,
)
from .intervals import (
    critical_z as critical_z,
    game_weights as game_weights,
    mean_interval as mean_interval,
    more_needed as more_needed,
    paired_columns as paired_columns,
    paired_interval as paired_interval,
    range_columns as range_columns,
    share_columns as share_columns,
    wilson_interval as wilson_interval,
)
from .sample_sizes import games_needed as games_needed, next_sample as next_sample
