from .folder import (
    Folder as Folder,
    Where as Where,
    checksum as checksum,
    flush_to_disk as flush_to_disk,
    replace_file as replace_file,
)
from .games import load_game as load_game, player_label as player_label, stored_game as stored_game
from .labels import find_label as find_label, without_version as without_version
from .manifest import (
    EVERY_GAME as EVERY_GAME,
    WON_SEEDS as WON_SEEDS,
    Shard as Shard,
    damaged_file as damaged_file,
    gaps as gaps,
    lacking as lacking,
    listed_shards as listed_shards,
    missing_games_warning as missing_games_warning,
    replace_lost as replace_lost,
)
from .parquet import game_rows as game_rows, move_rows as move_rows, write_parquet as write_parquet
from .reading import decided_games as decided_games, read_games as read_games
from .runs import Run as Run
from .schema import ADDED_COLUMNS as ADDED_COLUMNS, SCHEMAS as SCHEMAS, unpack_line as unpack_line
from .snapshot import Snapshot as Snapshot, store_revision as store_revision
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
from .writer import Writer as Writer, open_writer as open_writer
