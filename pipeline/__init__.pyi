import collections.abc

import polars as pl

from .analyses.paired import compare as compare
from .errors import RunError as RunError, StoreError as StoreError
from .presentation.pictures import Chart as Chart, chart as chart
from .presentation.reporting import ReportResult as ReportResult, report as report
from .store.games import load_game as load_game
from .store.views import connect as connect
from .tasks.exporting import ExportResult as ExportResult, export as export
from .tasks.own_games.importing import (
    ImportResult as ImportResult,
    import_games as import_games,
    remove_import as remove_import,
)
from .tasks.own_games.solving import SolvedDeals as SolvedDeals, solve_deals as solve_deals
from .tasks.running.estimating import Estimate as Estimate
from .tasks.running.lost_games import (
    ImportedPostmortemResult as ImportedPostmortemResult,
    PostmortemResult as PostmortemResult,
    ReviewResult as ReviewResult,
    postmortem as postmortem,
    postmortem_imported as postmortem_imported,
    review as review,
)
from .tasks.running.refining import refine as refine
from .tasks.running.run import RunResult as RunResult, run as run
from .tasks.training import train as train
from .tasks.tuning import TuneResult as TuneResult, tune as tune
from .tasks.upkeep.copying import SyncResult as SyncResult, sync as sync
from .tasks.upkeep.pruning import PruneResult as PruneResult, prune as prune
from .tasks.upkeep.repairing import VerifyResult as VerifyResult, verify as verify
from .tasks.upkeep.status import Status as Status, status as status
from .tasks.workbench.describing import describe as describe
from .tasks.workbench.designing import design as design

# The analyses, which the registry lists.
def __getattr__(name: str) -> collections.abc.Callable[..., pl.DataFrame]: ...
