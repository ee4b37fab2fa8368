"""The private views of the imported games' files, each with the import's name and rule set."""

import glob
import warnings

import duckdb

from pipeline._store.file_views import no_rows
from pipeline._store.folder import Folder
from pipeline._store.imports import CANNOT_REPLAY, ImportBatch, stored_batches
from pipeline._store.literals import list_literal
from pipeline._store.schema import IMPORTED_SCHEMAS


def imported_files(folder: Folder, batches: list[ImportBatch]) -> dict[str, list[str]]:
    """By table, as paths within the store."""
    return {
        "imported_games": [name for batch in batches for name in batch.names("games")],
        "imported_moves": [name for batch in batches for name in batch.names("moves")],
        "imported_postmortems": [n for batch in batches for n in batch.postmortem_names(folder)],
    }


def add_imported_views(connection: duckdb.DuckDBPyConnection, folder: Folder) -> None:
    batches, faults = stored_batches(folder)
    for name, problem, _ in faults[:1]:
        warnings.warn(
            f"Some imported games are left out ({name}: {problem}). {CANNOT_REPLAY}", stacklevel=1
        )
    folders = list_literal(batch.folder.rpartition("/")[2] for batch in batches)
    # These depend only on the file's name, so a filter on them skips whole files.
    index = f"list_position({folders}, parse_path(filename)[-2])"
    labels = (
        f"{list_literal(batch.name for batch in batches)}[{index}] as name, "
        f"{list_literal(batch.rules.label for batch in batches)}[{index}] as rules"
    )
    root = glob.escape(str(folder.root))
    for table, names in imported_files(folder, batches).items():
        paths = list_literal(f"{root}/{name}" for name in names)
        files = f"read_parquet({paths}, filename = true, hive_partitioning = false)"
        rows = files if names else no_rows(IMPORTED_SCHEMAS[table])
        connection.execute(
            f"create view _store.{table} as select {labels}, * exclude (filename) from {rows}"
        )
