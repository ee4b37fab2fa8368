from .analysis import Filters as Filters, Needs as Needs
from .cells import (
    Column as Column,
    Row as Row,
    claim_finding as claim_finding,
    mean_column as mean_column,
)
from .charts.levels import (
    LEVEL_NOTE as LEVEL_NOTE,
    has_level as has_level,
    lacks_levels as lacks_levels,
)
from .charts.losses import (
    FATAL_KINDS as FATAL_KINDS,
    OUTCOMES as OUTCOMES,
    PLACE_NAMES as PLACE_NAMES,
    RANK_NAMES as RANK_NAMES,
)
from .charts.options import cause_mix_plots as cause_mix_plots, variant_label as variant_label
from .charts.parts import Plot as Plot
from .charts.rates import duel_plot as duel_plot, ladder_plot as ladder_plot
from .charts.ways_out import WAY_OUT_TITLES as WAY_OUT_TITLES
from .comparisons import verdict_in_words as verdict_in_words
from .findings import (
    Headline as Headline,
    fair_ladder as fair_ladder,
    headlines as headlines,
    leading_games as leading_games,
    run_headlines as run_headlines,
    winnable_headlines as winnable_headlines,
)
from .game_summaries import (
    WAY_OUT_SENTENCES as WAY_OUT_SENTENCES,
    how_it_ended as how_it_ended,
    where_it_was_lost as where_it_was_lost,
)
from .names import (
    describe_option as describe_option,
    describe_rules as describe_rules,
    describe_strategy as describe_strategy,
    game_name as game_name,
    move_text as move_text,
    strategy_name as strategy_name,
)
from .numbers import (
    change as change,
    counted as counted,
    percent as percent,
    rate_of as rate_of,
    share_of as share_of,
)
from .pictures import Chart as Chart, chart as chart
from .registry import ANALYSES as ANALYSES, HINDSIGHT as HINDSIGHT
from .reporting import (
    ReportResult as ReportResult,
    check_report_of_run as check_report_of_run,
    report as report,
)
from .sql_examples import SQL_EXAMPLES as SQL_EXAMPLES
from .suggestions import suggested_command as suggested_command
