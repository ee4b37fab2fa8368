import collections.abc

import polars as pl

from ._analyses import compare as compare
from ._errors import RunError as RunError, StoreError as StoreError
from ._presentation import (
    Chart as Chart,
    ReportResult as ReportResult,
    chart as chart,
    report as report,
)
from ._store import connect as connect, load_game as load_game
from ._tasks import (
    Estimate as Estimate,
    ExportResult as ExportResult,
    ImportedPostmortemResult as ImportedPostmortemResult,
    ImportResult as ImportResult,
    PostmortemResult as PostmortemResult,
    PruneResult as PruneResult,
    RunResult as RunResult,
    SolvedDeals as SolvedDeals,
    Status as Status,
    SyncResult as SyncResult,
    TuneResult as TuneResult,
    VerifyResult as VerifyResult,
    export as export,
    import_games as import_games,
    postmortem as postmortem,
    postmortem_imported as postmortem_imported,
    prune as prune,
    remove_import as remove_import,
    run as run,
    solve_deals as solve_deals,
    status as status,
    sync as sync,
    tune as tune,
    verify as verify,
)

# The analyses, which the registry lists.
def __getattr__(name: str) -> collections.abc.Callable[..., pl.DataFrame]: ...
