"""The DuckDB views over a store. The files in `sql/` define those that read Parquet."""

import json
import re
import tempfile
import uuid
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from pipeline.errors import StoreError
from pipeline.store.checked_reading import ROOT, StoreFiles
from pipeline.store.damage import Fault, describe_faults, note_faults
from pipeline.store.labels import IMPORTED
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import ADDED_COLUMNS, SCHEMAS
from pipeline.store.places import Folder, Place, Where
from pipeline.store.shards import EXAMINATIONS, total_bytes
from sim import InputError, Rules, Strategy
from sim.cards import CARD_CODES, ENDINGS, PILE_NAMES, PLACES, VERDICTS, WAS_EMPTY
from sim.families import CAUSES, OPTIONS
from sim.moves import CARD_NAMES, move_kind
from sim.parsing.specs import format_value
from sim.strategies.registry import BUILT_INS
from sim.strategies.strategy import PYTHON

FALSE_PROOF = "wrong, because it calls a deal unwinnable that a stored game wins"

_SQL = Path(__file__).with_name("sql")
# A hash of the id picks a sample of imported games, whatever the order of their file.
_ID = "id as game, ('0x' || md5(id)[:15])::bigint as turn"
_SEED = "seed as game, seed as turn"
_NOT_A_PERSONS = """seed as deal, null::varchar as position, null::varchar as player,
    0 as undos, false as peeked, false as abandoned, false as auto_finished"""
_NOT_A_STRATEGYS = "null::integer as run, null::utinyint as verdict"
_OUR_ERROR = re.compile(r"\b(StoreError|InputError): (.*)")
_TYPES = {bool: "boolean", int: "bigint", float: "double", str: "varchar"}
_NAMES: dict[str, Sequence[str | None]] = {
    "card": [CARD_NAMES.get(code) for code in range(CARD_CODES)],
    "pile": [PILE_NAMES.get(code) for code in range(WAS_EMPTY)],
    "ending": ENDINGS,
    "cause": sorted(CAUSES, key=lambda name: CAUSES[name].code),
    "place": PLACES,
    "verdict": VERDICTS,
}
_RUN_COLUMNS = {
    "run": "integer",
    "study": "varchar",
    "status": "varchar",
    **dict.fromkeys(("games_asked", "games_planned", "games_played", "moves", "bytes"), "bigint"),
    **dict.fromkeys(EXAMINATIONS, "bigint"),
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
    if snapshot.unusable:
        raise StoreError(describe_faults(snapshot.place, snapshot.unusable))
    # DuckDB makes this folder only if a query outgrows memory, and removes it on closing.
    spill = Path(tempfile.gettempdir(), f"thieves-lab-{uuid.uuid4().hex}")
    settings: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "temp_directory": str(spill),
        "async_threads": 0,  # the files are read through Python, where more threads only queue
    }
    connection = duckdb.connect(config=settings)
    # In a notebook without ipywidgets the bar is off already, and DuckDB refuses to set it.
    if connection.execute("select current_setting('enable_progress_bar')").fetchone() == (True,):
        connection.execute("set enable_progress_bar = false")
    # With this optimiser, DuckDB 2.0.1 gives wrong totals for a window over a grouped view.
    connection.execute("set global disabled_optimizers = 'window_self_join'")
    # DuckDB's caches of files gain little here, and would take 60 kB of memory for each shard.
    connection.execute("set global enable_external_file_cache = false")
    connection.execute("create schema _store; create schema _imports")
    macros = {f"{what}_name(code)": f"{_list(names)}[code + 1]" for what, names in _NAMES.items()}
    macros["kind_name(source, target)"] = (  # DuckDB is slow to parse so long a list
        f"split('{' '.join(_move_kinds())}', ' ')[source::integer * {2 * WAS_EMPTY} + target + 1]"
    )
    macros["import_name(label)"] = f"label[{len(IMPORTED) + 1}:]"
    macros["folder()"] = _literal(str(snapshot.place))
    for name, body in macros.items():
        connection.execute(f"create macro _store.{name} as {body}")
    _add_file_views(connection, snapshot)
    for store in ("_store", "_imports"):
        connection.execute((_SQL / "either_kind.sql").read_text("utf-8").replace("{store}", store))
    connection.execute((_SQL / "public_views.sql").read_text("utf-8"))
    _add_rule_sets(connection, dict.fromkeys(rules for rules, _ in _played(snapshot)))
    _add_strategies(connection, snapshot)
    _add_shards(connection, snapshot)
    runs = (vars(r) | {"started_at": r.started, "finished_at": r.finished} for r in snapshot.runs)
    _add_rows(connection, "_store.runs", _RUN_COLUMNS, runs)
    for view in ("rule_sets", "strategies", "shards", "runs"):
        connection.execute(f"create view {view} as from _store.{view}")
    return connection


@contextmanager
def viewing(store: Place | Snapshot) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the views for a `with` block, in which a damaged file raises `StoreError`."""
    snapshot = store if isinstance(store, Snapshot) else Snapshot.take(store)
    with explaining_damage(), open_views(snapshot) as connection:
        yield connection


@contextmanager
def explaining_damage() -> Iterator[None]:
    """DuckDB wraps the errors that our own code raises during a query. This unwraps them."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # which is what DuckDB makes of Ctrl-C
            raise KeyboardInterrupt from None
        raise
    except duckdb.Error as error:
        if ours := _OUR_ERROR.search(str(error).split("\nLINE ")[0]):
            raise (StoreError if ours[1] == "StoreError" else InputError)(ours[2]) from None
        raise


@cache
def _move_kinds() -> list[str]:
    """For each stored code of a source, and then each of a target, the kind of move."""
    kinds = {
        (source, target + WAS_EMPTY * was_empty): move_kind(source, target, was_empty)
        for source, target, was_empty in product(PILE_NAMES, PILE_NAMES, (False, True))
    }
    return [kinds.get(pair, "") for pair in product(range(WAS_EMPTY), range(2 * WAS_EMPTY))]


def _add_file_views(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    """The first layer, which has the files' own columns, their labels, and their `file`."""
    connection.register_filesystem(files := StoreFiles(snapshot))
    rules, sources = (_list(pair[side] for pair in files.labels.values()) for side in (0, 1))
    pairing = "split_part(filename, '/', 4)::integer"

    def rows(table: str, choice: str, columns: str) -> str:
        schema = f", schema = {_schema(table)}" if table in ADDED_COLUMNS else ""
        return f"""select {rules}[{pairing}] as rules, {sources}[{pairing}] as strategy,
            filename as file, * exclude (filename), {columns}
        from read_parquet(
            '{ROOT}{table}/' || {choice} || '/*', filename = true, hive_partitioning = false{schema}
        )"""

    imported = rows("imported_games", "choice", f"{_ID}, {_NOT_A_STRATEGYS}")
    # Files of format 2 have no `deal`.
    deal = "coalesce(deal, (hash(seed, position) >> 1)::bigint)"
    for name, query in {
        "_store.game_files": rows("games", "choice", f"{_SEED}, {_NOT_A_PERSONS}"),
        "_imports.game_files": f"select * replace ({deal} as deal) from ({imported})",
    }.items():
        connection.execute(f"create macro {name}(choice) as table {query}")
    for name, query in {
        "_store.every_move": rows("moves", "'all'", _SEED),
        "_store.moves": rows("sampled_moves", "'with-rows'", _SEED),
        "_store.postmortem_files": rows("postmortems", "'all'", _SEED),
        "_store.review_files": rows("reviews", "'all'", _SEED),
        "_imports.review_files": rows("imported_reviews", "'all'", _ID),
        "_imports.moves": rows("imported_moves", "'all'", _ID),
        "_imports.postmortem_files": rows("imported_postmortems", "'all'", _ID),
    }.items():
        connection.execute(f"create view {name} with (defer_binding) as {query}")

    def false_proof(seed: int) -> str:
        """Users' SQL can call this with any seed, so it finds the false proofs itself."""
        query = "select proof_of_loss, min(seed) from _store.deals where has_false_proof group by 1"
        with viewing(snapshot) as own:
            proofs = [(files.stored_file(path), s) for path, s in own.execute(query).fetchall()]
        faults = [Fault(file.name, f"{FALSE_PROOF} (seed {s})") for file, s in proofs if file]
        if not faults:
            raise InputError(f"Seed {seed} has no false proof.")
        note_faults(snapshot.place, faults)
        raise StoreError(describe_faults(snapshot.place, faults))

    types: Any = ["bigint"], "varchar"
    connection.create_function("_store_false_proof", false_proof, *types)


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


def _played(snapshot: Snapshot) -> list[tuple[Rules, Strategy]]:
    return [(r, source) for r, source in snapshot.by_pairing if isinstance(source, Strategy)]


def _add_rule_sets(connection: duckdb.DuckDBPyConnection, rule_sets: Iterable[Rules]) -> None:
    columns = {"rules": "varchar"} | {
        name: "varchar" if option.is_mixed else _TYPES[type(option.default)]
        for name, option in OPTIONS.items()
    }
    columns["family"] = "varchar"
    rows = (
        {"rules": rules.label, "family": rules.family.name}
        | rules.to_dict()
        | {
            name: format_value(getattr(rules, name))
            for name, o in rules.family.options.items()
            if o.is_mixed
        }
        for rules in rule_sets
    )
    _add_rows(connection, "_store.rule_sets", columns, rows)


def _add_strategies(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    columns = {
        "strategy": "varchar",
        "name": "varchar",
        "version": "integer",
        "peeks": "boolean",
        "gives_verdicts": "boolean",
    }
    columns |= {"origin": "varchar", "parameters": "json"}
    for built_in in BUILT_INS.values():
        columns |= {name: _TYPES[type(p.default)] for name, p in built_in.parameters.items()}
    columns["peek"] = "varchar"  # a number, or all
    rows = (
        # The parameters of a user's function may have any type, so they do not fill these columns.
        ({} if strategy.name == PYTHON else record["parameters"])
        | record
        | {"strategy": strategy.label, "origin": strategy.origin or None}
        | {"gives_verdicts": strategy.gives_verdicts}
        for strategy in dict.fromkeys(strategy for _, strategy in _played(snapshot))
        for record in [snapshot.catalog.definitions[snapshot.catalog.sources[strategy]]]
    )
    _add_rows(connection, "_store.strategies", columns, rows)


def _add_shards(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
    columns = {"rules": "varchar", "strategy": "varchar", "run": "integer", "cpu_seconds": "double"}
    columns |= dict.fromkeys(("first_seed", "games", "kept_games", "moves", "bytes"), "bigint")
    columns |= {"wins": "bigint", "home": "bigint", "won_seeds": "bigint[]"}
    rows: dict[bool, list[dict[str, Any]]] = {False: [], True: []}
    for (rules, source), shards in snapshot.by_pairing.items():
        labels = {"rules": rules.label, "strategy": source.label}
        rows[shards[0].imported] += (
            {key: getattr(shard, key, None) for key in columns}
            | labels
            | {"bytes": total_bytes([shard])}
            for shard in shards
        )
    _add_rows(connection, "_store.shards", columns, rows[False])
    _add_rows(connection, "_imports.shards", columns, rows[True])


def _add_rows(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    columns: dict[str, str],
    rows: Iterable[dict[str, Any]],
) -> None:
    """A registered frame would be invisible to cursors, so this creates a table."""
    content, shape = _literal(json.dumps(list(rows))), _literal(json.dumps([columns]))
    connection.execute(
        f"""create table {table} as
        select unnest(entry) from (select unnest(from_json({content}, {shape})) as entry)"""
    )


def _list(texts: Iterable[str | None]) -> str:
    return f"([{', '.join(map(_literal, texts))}]::varchar[])"


def _literal(text: str | None) -> str:
    """For the statements that cannot take parameters, such as views."""
    return "null" if text is None else "'" + text.replace("'", "''") + "'"
