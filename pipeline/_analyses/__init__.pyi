from .advice.claim_tests import SOME_FORTY_CARDS as SOME_FORTY_CARDS
from .advice.verdicts import claims as claims
from .games.example_file import example_file as example_file
from .games.listing import (
    GameList as GameList,
    causes_met as causes_met,
    list_games as list_games,
    rival_filters as rival_filters,
)
from .games.one_game import game_row as game_row, postmortem_row as postmortem_row
from .games.proved import already_proved as already_proved
from .losses.dead_ends import (
    blocking_ranks as blocking_ranks,
    causes as causes,
    dead_ends as dead_ends,
    last_progress as last_progress,
)
from .losses.postmortems import (
    fatal_moves as fatal_moves,
    loss_timing as loss_timing,
    postmortem_outcomes as postmortem_outcomes,
)
from .losses.sampled import (
    last_sampled_seed as last_sampled_seed,
    trajectories as trajectories,
    wanted_places as wanted_places,
)
from .losses.true_dead_ends import true_dead_ends as true_dead_ends
from .options.cause_shifts import cause_shifts as cause_shifts
from .options.effects import (
    option_effects as option_effects,
    option_grid as option_grid,
    option_pairs as option_pairs,
)
from .options.finder import find_rules as find_rules
from .options.levels import option_levels as option_levels
from .options.variants import (
    Family as Family,
    changes as changes,
    families as families,
    spec_from as spec_from,
)
from .paired import paired_counts as paired_counts, with_differences as with_differences
from .pairings import (
    MAIN_GAMES as MAIN_GAMES,
    Pairing as Pairing,
    stored_pairings as stored_pairings,
)
from .queries import (
    require_connection as require_connection,
    run_query as run_query,
    sql_text as sql_text,
    store_command as store_command,
)
from .rates.compare import (
    compare as compare,
    exclusive_wins as exclusive_wins,
    parting_ply as parting_ply,
)
from .rates.leaderboard import convergence as convergence, leaderboard as leaderboard
from .rates.movements import movements as movements
from .rates.people import (
    by_import_name as by_import_name,
    imported_causes as imported_causes,
    imported_fatal_moves as imported_fatal_moves,
    imported_levels as imported_levels,
    imported_postmortem_outcomes as imported_postmortem_outcomes,
    imported_win_rates as imported_win_rates,
)
from .rates.win_rates import win_rates as win_rates
from .rates.winnability import winnability as winnability
from .runs.history import (
    run_details as run_details,
    run_history as run_history,
    stored_size as stored_size,
    view_columns as view_columns,
)
