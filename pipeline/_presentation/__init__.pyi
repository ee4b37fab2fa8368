from .analysis import Filters as Filters, Needs as Needs
from .cells import Row as Row, claim_effect as claim_effect, mean_column as mean_column
from .charts.options import cause_mix_plots as cause_mix_plots
from .charts.parts import Plot as Plot
from .charts.rates import duel_plot as duel_plot, ladder_plot as ladder_plot
from .comparisons import verdict_in_words as verdict_in_words
from .findings import Headline as Headline, headlines as headlines
from .game_summaries import how_it_ended as how_it_ended, where_it_was_lost as where_it_was_lost
from .names import game_name as game_name, strategy_name as strategy_name
from .numbers import change as change, percent as percent
from .pictures import Chart as Chart, chart as chart
from .registry import ANALYSES as ANALYSES, HINDSIGHT as HINDSIGHT
from .reporting import ReportResult as ReportResult, report as report
from .sql_examples import SQL_EXAMPLES as SQL_EXAMPLES
from .suggestions import suggested_command as suggested_command
