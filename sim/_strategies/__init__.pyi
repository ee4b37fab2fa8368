from .batches import (
    BATCH_MOVES as BATCH_MOVES,
    Batch as Batch,
    compile_strategy as compile_strategy,
    play_batches as play_batches,
    shard_size as shard_size,
)
from .crash_position import (
    LOADING as LOADING,
    NOWHERE as NOWHERE,
    allow_for_compiling as allow_for_compiling,
    describe_crash_position as describe_crash_position,
    overdue_seed as overdue_seed,
    share_crash_position as share_crash_position,
)
from .difficulties import difficulty as difficulty, shares_home as shares_home
from .endings import end_of as end_of
from .levels import (
    FAIR_LEVELS as FAIR_LEVELS,
    LEVELS as LEVELS,
    STAND_INS as STAND_INS,
    level_of as level_of,
    named_level as named_level,
)
from .playing import play as play
from .recorded import (
    RecordedGame as RecordedGame,
    checked_game as checked_game,
    logged as logged,
    read_actions as read_actions,
)
from .registry import BUILT_INS as BUILT_INS
from .strategy import (
    PYTHON as PYTHON,
    Strategy as Strategy,
    StrategySpec as StrategySpec,
    file_spec as file_spec,
)
from .taps import tapped_moves as tapped_moves
from .toml_files import strategy_text as strategy_text
