from .arguments import check_writable as check_writable, read_effort as read_effort
from .durations import duration as duration
from .exporting.files import DEAL_WRITERS as DEAL_WRITERS
from .exporting.task import ExportResult as ExportResult, export as export
from .messages import printable as printable, say as say
from .own_games.import_task import (
    ImportResult as ImportResult,
    import_games as import_games,
    remove_import as remove_import,
)
from .own_games.solving_task import SolvedDeals as SolvedDeals, solve_deals as solve_deals
from .progress import new_bar as new_bar
from .running.compare_task import (
    play_for_comparison as play_for_comparison,
    refuse_if_same as refuse_if_same,
)
from .running.estimating import Estimate as Estimate
from .running.playing import too_large as too_large
from .running.postmortem_task import (
    ImportedPostmortemResult as ImportedPostmortemResult,
    PostmortemResult as PostmortemResult,
    postmortem as postmortem,
    postmortem_imported as postmortem_imported,
)
from .running.task import RunResult as RunResult, run as run
from .tuning.task import TuneResult as TuneResult, tune as tune
from .upkeep.prune_task import PruneResult as PruneResult, prune as prune
from .upkeep.status_task import (
    Status as Status,
    seconds_since as seconds_since,
    status as status,
    status_of as status_of,
)
from .upkeep.sync_task import SyncResult as SyncResult, sync as sync
from .upkeep.verify_task import VerifyResult as VerifyResult, verify as verify
