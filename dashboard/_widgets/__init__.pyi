from .address import (
    choose as choose,
    choose_pairing as choose_pairing,
    choose_part as choose_part,
    choose_rules as choose_rules,
    choose_strategy as choose_strategy,
    navigate as navigate,
    pairings_or_stop as pairings_or_stop,
    query_param as query_param,
    rule_sets_of as rule_sets_of,
    rules_label as rules_label,
    strategies_of as strategies_of,
    strategy_label as strategy_label,
)
from .data import (
    begin_page as begin_page,
    follow_the_store as follow_the_store,
    load as load,
    load_uncached as load_uncached,
)
from .figures import (
    Behind as Behind,
    Listing as Listing,
    analysis_figure as analysis_figure,
    by_seeds as by_seeds,
    cause_mix_figure as cause_mix_figure,
    download as download,
    figure as figure,
    list_games as list_games,
    lost_to as lost_to,
    table as table,
    wins as wins,
)
from .text import explain as explain, plain as plain, what_to_run as what_to_run
