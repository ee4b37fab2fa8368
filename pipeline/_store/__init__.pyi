from .bucket import Bucket as Bucket
from .catalog import (
    Catalog as Catalog,
    Import as Import,
    Source as Source,
    rules_definition as rules_definition,
)
from .damage import (
    DAMAGED as DAMAGED,
    MISSING as MISSING,
    UNIDENTIFIED as UNIDENTIFIED,
    UNLISTED as UNLISTED,
    Fault as Fault,
    check_file as check_file,
    checked_content as checked_content,
    describe_faults as describe_faults,
    note_faults as note_faults,
)
from .disk import replace_file as replace_file
from .games import (
    find_game as find_game,
    game_of_row as game_of_row,
    load_game as load_game,
    start_of as start_of,
    stored_game as stored_game,
)
from .labels import (
    IMPORTED as IMPORTED,
    find_label as find_label,
    import_label as import_label,
    is_import as is_import,
    unknown_import as unknown_import,
    without_version as without_version,
)
from .manifest import (
    Snapshot as Snapshot,
    read_manifest as read_manifest,
    store_revision as store_revision,
    without_retired as without_retired,
)
from .parquet import (
    SCHEMAS as SCHEMAS,
    UNREADABLE as UNREADABLE,
    rows_in as rows_in,
    unpack_line as unpack_line,
    unpack_moves as unpack_moves,
)
from .places import (
    MANIFEST as MANIFEST,
    Folder as Folder,
    Place as Place,
    Where as Where,
    is_address as is_address,
)
from .rebuilding import rebuilt as rebuilt, spare_names as spare_names, spare_shards as spare_shards
from .rows import game_rows as game_rows, move_rows as move_rows
from .runs import (
    Run as Run,
    last_refusal as last_refusal,
    note_refusal as note_refusal,
    run_numbers as run_numbers,
)
from .shard_files import (
    Identity as Identity,
    combined as combined,
    encoded as encoded,
    handed_in as handed_in,
    new_shard as new_shard,
    postmortem_shard as postmortem_shard,
    read_rows as read_rows,
    with_files as with_files,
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
    FALSE_PROOF as FALSE_PROOF,
    connect as connect,
    explaining_damage as explaining_damage,
    open_views as open_views,
    viewing as viewing,
)
from .writer import (
    READERS_SECONDS as READERS_SECONDS,
    SET_ASIDE as SET_ASIDE,
    Writer as Writer,
    locked as locked,
    open_writer as open_writer,
)
