from .bucket import Bucket as Bucket, BucketWriter as BucketWriter
from .catalog import Catalog as Catalog
from .decided import decided_games as decided_games
from .disk import move_file as move_file, replace_file as replace_file, write_file as write_file
from .folder import Folder as Folder, Where as Where, is_address as is_address
from .games import load_game as load_game, player_label as player_label, stored_game as stored_game
from .imports import (
    CANNOT_REPLAY as CANNOT_REPLAY,
    ImportBatch as ImportBatch,
    damaged_imports as damaged_imports,
    is_readable as is_readable,
    name_folder as name_folder,
    remove_name as remove_name,
    stored_batches as stored_batches,
    unknown_import as unknown_import,
)
from .index import index_content as index_content
from .labels import find_label as find_label, without_version as without_version
from .locking import locked as locked
from .marker import is_store as is_store
from .parquet import parquet_file as parquet_file
from .place import (
    CATALOG as CATALOG,
    FORMAT as FORMAT,
    INDEX as INDEX,
    LOST as LOST,
    TABLES as TABLES,
    Place as Place,
)
from .postmortems import (
    joined_postmortems as joined_postmortems,
    postmortem_files as postmortem_files,
    postmortem_name as postmortem_name,
    read_postmortems as read_postmortems,
)
from .records import json_content as json_content
from .refusals import last_refusal as last_refusal, note_refusal as note_refusal
from .rows import game_rows as game_rows, move_rows as move_rows
from .runs import Run as Run, run_numbers as run_numbers
from .schema import (
    IMPORTED_SCHEMAS as IMPORTED_SCHEMAS,
    SCHEMAS as SCHEMAS,
    unpack_line as unpack_line,
    unpack_moves as unpack_moves,
)
from .shard_files import (
    combined as combined,
    described as described,
    read_rows as read_rows,
    sound_content as sound_content,
    stage_files as stage_files,
    with_file as with_file,
    with_runs as with_runs,
    with_totals as with_totals,
)
from .shards import (
    EVERY_GAME as EVERY_GAME,
    Coverage as Coverage,
    Shard as Shard,
    ShardFiles as ShardFiles,
    by_keys as by_keys,
    count_kept as count_kept,
    gaps as gaps,
    keeping_order as keeping_order,
    total_bytes as total_bytes,
)
from .snapshot import Snapshot as Snapshot, store_revision as store_revision
from .survey import (
    OVERLAPPING as OVERLAPPING,
    UNIDENTIFIED as UNIDENTIFIED,
    UNLISTED as UNLISTED,
    Fault as Fault,
    Survey as Survey,
    survey_store as survey_store,
)
from .user_sql.limits import (
    MAX_MEMORY as MAX_MEMORY,
    MAX_QUERY_LENGTH as MAX_QUERY_LENGTH,
    MAX_ROWS as MAX_ROWS,
    MAX_SECONDS as MAX_SECONDS,
    QueryResult as QueryResult,
    run_guarded as run_guarded,
)
from .user_sql.results import (
    columns_and_rows as columns_and_rows,
    sql_error_message as sql_error_message,
)
from .user_sql.values import as_json as as_json, as_text as as_text, write_csv as write_csv
from .views import (
    connect as connect,
    explaining_damage as explaining_damage,
    open_views as open_views,
    viewing as viewing,
)
from .writer import READERS_SECONDS as READERS_SECONDS, Writer as Writer, open_writer as open_writer
