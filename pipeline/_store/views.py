"""The DuckDB views over a store."""

import json
import re
import tempfile
import uuid
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from pipeline._errors import StoreError
from pipeline._store.file_views import add_file_views
from pipeline._store.folder import Folder, Where
from pipeline._store.imported_views import add_imported_views
from pipeline._store.imports import CANNOT_REPLAY
from pipeline._store.literals import list_literal, literal
from pipeline._store.shard_files import damaged_file
from pipeline._store.snapshot import Snapshot
from sim import Rules
from sim._codes import (
    CARD_CODES,
    CARD_NAMES,
    CAUSES_BY_CODE,
    ENDINGS,
    HOME,
    PILE_NAMES,
    PLACES,
    VERDICTS,
    WAS_EMPTY,
    WASTE,
    move_kind,
)
from sim._parsing import format_value
from sim._rules import OPTIONS
from sim._strategies import BUILT_INS, PYTHON

_SQL = Path(__file__).with_name("sql")
_SHARD_FILE = re.compile(r"(games|moves|postmortems)[/\\]rules_key=\S+\.parquet")
_IMPORTED_FILE = re.compile(r"imported[/\\]\S+-\w+\.parquet")
_KINDS_OF_GAME = {
    "": {"game": "rules, strategy, seed", "run": "run,", "latest": "run"},
    "imported_": {
        "game": "name, id, rules",
        "run": "",
        "latest": "conflicts desc nulls last, budget",
    },
}
_TYPES = {bool: "boolean", int: "bigint", float: "double", str: "varchar"}
_MIXED_OPTIONS = ("depth", "face_down", "redeals")  # not always one number, so given as text
_NAMES: dict[str, Sequence[str | None]] = {
    "card": [CARD_NAMES.get(code) for code in range(CARD_CODES)],
    "pile": PILE_NAMES,
    "ending": ENDINGS,
    "cause": CAUSES_BY_CODE,
    "kind": [  # indexed by target code; the second half is for moves from the foundations
        move_kind(source, target % WAS_EMPTY, target >= WAS_EMPTY)
        for source in (WASTE, HOME)
        for target in range(2 * WAS_EMPTY)
    ],
    "place": PLACES,
    "verdict": VERDICTS,
}
_RUN_COLUMNS = {
    "run": "integer",
    "study": "varchar",
    "status": "varchar",
    "started": "timestamp",
    "finished": "timestamp",
    **dict.fromkeys(("games_asked", "games_planned", "games_played", "moves", "bytes"), "bigint"),
    "postmortems": "bigint",
    "workers": "integer",
    "version": "varchar",
    "error": "varchar",
    "started_at": "timestamptz",
    "finished_at": "timestamptz",
    "ended_by": "varchar",
    "files_checked": "bigint",
    "files_damaged": "bigint",
    "copied": "boolean",
}


def connect(data: Where = None) -> duckdb.DuckDBPyConnection:
    """Open an in-memory DuckDB connection to a store, with the views of docs/tables.md.

    `data` defaults to the THIEVES_DATA environment variable, and then to the folder "data". A store
    that does not exist yet is empty. The views show the store as it was at this call, so they agree
    with each other while a run is writing. Connect again to see newer games, and give each thread
    its own `.cursor()`.
    """
    folder = Folder(data)
    if not folder.root.exists():
        warnings.warn(f"There is no store at {folder.root}, so the views are empty.", stacklevel=2)
    return open_views(Snapshot.take(folder))


def open_views(snapshot: Snapshot) -> duckdb.DuckDBPyConnection:
    if snapshot.warning:
        warnings.warn(snapshot.warning, stacklevel=1)
    # DuckDB makes this folder only if a query outgrows memory, and removes it on closing.
    spill = Path(tempfile.gettempdir(), f"thieves-lab-{uuid.uuid4().hex}")
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": str(spill)}
    )
    # In a notebook without ipywidgets the bar is off already, and DuckDB refuses to set it.
    if connection.execute("select current_setting('enable_progress_bar')").fetchone() == (True,):
        connection.execute("set enable_progress_bar = false")
    # With this optimiser, DuckDB 2.0.1 gives wrong totals for a window over a grouped view.
    connection.execute("set global disabled_optimizers = 'window_self_join'")
    # DuckDB's caches of files gain little here, and would take 60 kB of memory for each shard.
    connection.execute("set global enable_external_file_cache = false; create schema _store")
    for what, names in _NAMES.items():
        connection.execute(
            f"create macro _store.{what}_name(code) as {list_literal(names)}[code + 1]"
        )
    add_file_views(connection, snapshot)
    add_imported_views(connection, snapshot.folder)
    for view, sql in _public_views():
        connection.execute(f"create view {view} as\n{sql}")
    _add_rule_sets(connection, snapshot.catalog.rule_sets)
    _add_strategies(connection, snapshot)
    _add_shards(connection, snapshot)
    connection.execute(f"create macro _store.folder() as {literal(str(snapshot.folder))}")
    runs = (vars(r) | {"started_at": r.started, "finished_at": r.finished} for r in snapshot.runs)
    _add_rows(connection, "runs", _RUN_COLUMNS, runs)
    return connection


def _public_views() -> Iterator[tuple[str, str]]:
    """Each name and query. A file with `{source}` in it serves our own games and imported ones."""
    for path in sorted(_SQL.glob("*.sql")):
        sql = path.read_text(encoding="utf-8")
        for prefix, fields in _KINDS_OF_GAME.items() if "{source}" in sql else [("", {})]:
            view = prefix + path.stem
            yield view, sql.format(source=f"_store.{view}", **fields) if fields else sql


@contextmanager
def viewing(store: Folder | Snapshot) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the views for a `with` block, in which a damaged file raises `StoreError`."""
    snapshot = store if isinstance(store, Snapshot) else Snapshot.take(store)
    with explaining_damage(), open_views(snapshot) as connection:
        yield connection


@contextmanager
def explaining_damage() -> Iterator[None]:
    """Turn DuckDB's error about a store's file into a `StoreError` that says how to repair it."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # which is what DuckDB makes of Ctrl-C
            raise KeyboardInterrupt from None
        raise
    except duckdb.Error as error:
        if "No files found" in str(error) or "No such file" in str(error):
            hint = "If the store was being pruned, just try again."
        else:
            hint = ""
        if shard := _SHARD_FILE.search(str(error).split("\nLINE ")[0]):
            raise StoreError(f"{damaged_file(shard[0])}\n{hint}".strip()) from None
        if imported := _IMPORTED_FILE.search(str(error).split("\nLINE ")[0]):
            raise StoreError(f"{imported[0]} is damaged or missing. {CANNOT_REPLAY}") from None
        raise


def _add_rule_sets(connection: duckdb.DuckDBPyConnection, rule_sets: Iterable[Rules]) -> None:
    columns = {"rules": "varchar"} | {
        name: "varchar" if name in _MIXED_OPTIONS else _TYPES[type(option.default)]
        for name, option in OPTIONS.items()
    }
    rows = (
        {"rules": rules.label}
        | rules.to_dict()
        | {name: format_value(getattr(rules, name)) for name in _MIXED_OPTIONS}
        for rules in rule_sets
    )
    _add_rows(connection, "rule_sets", columns, rows)


def _add_strategies(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    columns = {"strategy": "varchar", "name": "varchar", "version": "integer", "peeks": "boolean"}
    columns |= {"origin": "varchar", "parameters": "json"}
    for built_in in BUILT_INS.values():
        columns |= {name: _TYPES[type(p.default)] for name, p in built_in.parameters.items()}
    columns["peek"] = "varchar"  # a number, or all
    rows = (
        # The parameters of a user's function may have any type, so they do not fill these columns.
        ({} if strategy.name == PYTHON else record["parameters"])
        | record
        | {"strategy": strategy.label, "origin": strategy.origin or None}
        for strategy, key in snapshot.catalog.strategies.items()
        for record in [snapshot.catalog.definitions[key]]
    )
    _add_rows(connection, "strategies", columns, rows)


def _add_shards(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    columns = {"rules": "varchar", "strategy": "varchar", "run": "integer", "cpu_seconds": "double"}
    columns |= dict.fromkeys(("first_seed", "games", "kept_games", "moves", "bytes"), "bigint")
    columns |= {"wins": "bigint", "home": "bigint", "won_seeds": "bigint[]"}
    rows = (
        {key: getattr(shard, key, None) for key in columns}
        | labels
        | {"bytes": sum(shard.sizes.values())}
        for (rules, strategy), shards in snapshot.by_pairing().items()
        for labels in [{"rules": rules.label, "strategy": strategy.label}]
        for shard in shards
    )
    _add_rows(connection, "shards", columns, rows)


def _add_rows(
    connection: duckdb.DuckDBPyConnection,
    view: str,
    columns: dict[str, str],
    rows: Iterable[dict[str, Any]],
) -> None:
    """Create a view over a private table. A registered frame would be invisible to cursors."""
    content, shape = literal(json.dumps(list(rows))), literal(json.dumps([columns]))
    connection.execute(
        f"""create table _store.{view} as
        select unnest(entry) from (select unnest(from_json({content}, {shape})) as entry);
        create view {view} as from _store.{view}"""
    )
