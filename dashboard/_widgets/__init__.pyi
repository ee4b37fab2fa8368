from .address import (
    change_filter as change_filter,
    navigate as navigate,
    query_param as query_param,
    rules_as_written as rules_as_written,
    rules_label as rules_label,
    select_row as select_row,
    strategy_label as strategy_label,
)
from .data import (
    begin_page as begin_page,
    load as load,
    load_uncached as load_uncached,
    page_snapshot as page_snapshot,
)
from .figures import (
    RowGames as RowGames,
    analysis_figure as analysis_figure,
    analysis_table as analysis_table,
    cause_mix_figure as cause_mix_figure,
    download as download,
    figure as figure,
)
from .game_lists import (
    AT_THE_END as AT_THE_END,
    AT_THE_POSTMORTEM as AT_THE_POSTMORTEM,
    Listing as Listing,
    Selection as Selection,
    show_games as show_games,
)
from .menus import (
    choose as choose,
    choose_pairing as choose_pairing,
    choose_part as choose_part,
    choose_rules as choose_rules,
    choose_strategy as choose_strategy,
    choose_titled as choose_titled,
    chosen_name as chosen_name,
    pairings_or_stop as pairings_or_stop,
    rule_sets_of as rule_sets_of,
    strategies_of as strategies_of,
)
from .scripts import component as component
from .selections import (
    losses_by_cause as losses_by_cause,
    only_one_won as only_one_won,
    pairing_of as pairing_of,
    row_game_name as row_game_name,
    wins_and_losses as wins_and_losses,
    written_link as written_link,
)
from .store_status import (
    follow_the_store as follow_the_store,
    say_store_is_empty as say_store_is_empty,
    show_store_status as show_store_status,
)
from .tables import TableColumn as TableColumn, data_table as data_table
from .text import (
    ASKING_THE_SOLVER as ASKING_THE_SOLVER,
    about_strategies as about_strategies,
    explain as explain,
    plain as plain,
    show_caveat as show_caveat,
    what_to_run as what_to_run,
)
