"""The private views that read the Parquet files. They have the files' columns and the labels.

`_store.games`, `_store.moves` and `_store.postmortems` each read all the files of a table. A filter
on a label skips files, but DuckDB tests them one by one, which is slow when there are thousands.
So analyses that scan much or often use `_store.games_of(rule_sets, strategies)`, whose files are
chosen from the index. With `first_run := N`, it also skips files that hold only earlier runs.
`_store.games_for_verdicts()` likewise reads only the files that can bear on a verdict.
"""

import duckdb
import pyarrow as pa

from pipeline._store.file_lists import FileLists
from pipeline._store.literals import list_literal
from pipeline._store.schema import ADDED_COLUMNS, SCHEMAS
from pipeline._store.snapshot import Snapshot

_RANGES = "struct(file varchar, low bigint, high bigint)[]"
# There are seldom any such ranges, and DuckDB then drops the whole condition before it reads a row.
_NOT_NEWER = """if(len(_store_newer_seeds()) = 0, true, len([
    1 for newer in _store_newer_seeds()
    if ends_with(filename, newer.file) and seed between newer.low and newer.high
]) = 0)"""


def add_file_views(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    files, texts = FileLists(snapshot), "varchar[]"
    connection.create_function("_store_files", files.of_table, ["varchar"], texts)
    connection.create_function("_store_games_files", files.of_games, [texts, texts, "int"], texts)
    connection.create_function("_store_verdict_files", files.of_verdicts, [], texts)
    connection.create_function("_store_newer_seeds", files.newer_seeds, [], _RANGES)
    rules = {key: rules.label for rules, key in snapshot.catalog.rule_sets.items()}
    strategies = {key: strategy.label for strategy, key in snapshot.catalog.strategies.items()}

    def rows(table: str, paths: str) -> str:
        return f"""select
            {_label("rules_key", rules, depth=3)} as rules,
            {_label("strategy_key", strategies, depth=2)} as strategy,
            * exclude (filename)
        from {_reading(table, paths) if files.lists[table] else no_rows(SCHEMAS[table])}
        where {_NOT_NEWER}"""

    def games_in(chosen: str) -> str:
        # read_parquet refuses an empty list, so it then gets any one file, and no row is kept.
        paths = f"coalesce(nullif({chosen}, []), _store_files('games')[:1])"
        return f"{rows('games', paths)} and len({chosen}) > 0"

    for table in SCHEMAS:
        every_file = f"_store_files('{table}')"
        connection.execute(f"create view _store.{table} as {rows(table, every_file)}")
    of_labels = games_in("_store_games_files(rule_sets, strategies, first_run)")
    for name, query in {
        "games_of(rule_sets, strategies, first_run := 0)": of_labels,
        "games_for_verdicts()": games_in("_store_verdict_files()"),
    }.items():
        connection.execute(f"create macro _store.{name} as table {query}")


def _reading(table: str, paths: str) -> str:
    # Not hive_partitioning, which would also obey a `seed=1` in the folders above the store.
    options = "filename = true, hive_partitioning = false"
    if table in ADDED_COLUMNS:
        options += f", schema = {_schema(table)}"
    return f"read_parquet({paths}, {options})"


def no_rows(schema: pa.Schema) -> str:
    nulls = (f"null::{_sql_type(field.type)} as {field.name}" for field in schema)
    return f"(select {', '.join(nulls)}, '' as filename limit 0)"


def _schema(table: str) -> str:
    """SQL for `read_parquet`'s `schema` option, so that a column that a file lacks is null."""
    entries = (
        f"'{f.name}': {{name: '{f.name}', type: '{_sql_type(f.type)}', default_value: null}}"
        for f in SCHEMAS[table]
    )
    return f"map {{{', '.join(entries)}}}"


def _sql_type(kind: pa.DataType) -> str:
    """Handing DuckDB an Arrow table to find this out would load pandas, which takes a second."""
    if pa.types.is_list(kind):
        return f"{_sql_type(kind.value_type)}[]"
    if pa.types.is_struct(kind):
        return f"struct({', '.join(f'{field.name} {_sql_type(field.type)}' for field in kind)})"
    return str(kind)  # DuckDB knows the names of the simple types, such as uint8


def _label(partition: str, labels: dict[str, str], depth: int) -> str:
    """SQL for a label. It depends only on the file name, so a filter on it skips whole files."""
    folders = list_literal(f"{partition}={key}" for key in labels)
    folder = f"parse_path(filename)[-{depth}]"
    return f"{list_literal(labels.values())}[list_position({folders}, {folder})]"
