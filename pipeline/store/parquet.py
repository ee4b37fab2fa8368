"""The columns of the Parquet files, and how they are encoded. docs/tables.md says what they mean.

Only encodings that all the common readers know are used.
"""

import struct
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.cards import PLACES, WON
from sim.compile.record import Array
from sim.log import NEVER, Rows
from sim.moves import Move, move_from_code
from sim.strategies.playing import Batch


def _required(**columns: pa.DataType) -> list[pa.Field]:
    return [pa.field(name, kind, nullable=False) for name, kind in columns.items()]


_BYTE = pa.uint8()

WANTED_COUNTS = [f"wanted_{place.replace('-', '_')}" for place in PLACES]
WANTED = pa.struct(_required(card=_BYTE, place=_BYTE, depth=_BYTE))
_WANTED_LIST = pa.list_(pa.field("element", WANTED, nullable=False))
_TEXTS = pa.list_(pa.field("element", pa.string(), nullable=False))
_LUCK = pa.struct(_required(ply=pa.int32(), cards=_TEXTS, change=pa.float64()))
_MISTAKE = pa.struct(
    [
        *_required(ply=pa.int32()),
        pa.field("move", pa.string()),
        *_required(better=_TEXTS, cost=pa.float64(), low=pa.float64(), high=pa.float64()),
        *_required(kind=pa.string(), aim=pa.string()),
    ]
)

SCHEMAS = {
    "moves": pa.schema(
        _required(seed=pa.int64(), ply=pa.uint16(), card=_BYTE)
        + _required(source=_BYTE, target=_BYTE, home=_BYTE, stock=_BYTE, waste=_BYTE, spaces=_BYTE)
    ),
    "games": pa.schema(
        [
            *_required(seed=pa.int64(), run=pa.int32(), won=pa.bool_(), ending=_BYTE),
            *_required(moves=pa.uint16(), home=_BYTE, stock=_BYTE, waste=_BYTE, spaces=_BYTE),
            *_required(face_down=_BYTE, redeals_used=pa.uint16()),
            pa.field("last_home_ply", pa.uint16()),
            pa.field("last_home_stock", _BYTE),
            pa.field("last_space_ply", pa.uint16()),
            pa.field("last_space_stock", _BYTE),
            *(pa.field(name, _BYTE) for name in ("cause", "key_card", "key_depth")),
            pa.field("verdict", _BYTE),
            pa.field("positions", pa.int64()),
            *_required(**dict.fromkeys(WANTED_COUNTS, _BYTE)),
            *_required(wanted=_WANTED_LIST, line=pa.binary()),
            pa.field("breaks", _BYTE),
        ]
    ),
    "postmortems": pa.schema(
        [
            *_required(seed=pa.int64(), run=pa.int32(), budget=pa.int64(), positions=pa.int64()),
            pa.field("last_winnable_ply", pa.uint16()),
            pa.field("first_lost_ply", pa.uint16()),
            *(pa.field(name, pa.string()) for name in ("fatal_move", "fatal_kind", "saving_move")),
            pa.field("winning_line", pa.string()),
            *_required(least_drawn_after=pa.int32(), most_drawn_after=pa.int32()),
            pa.field("conflicts", pa.int64()),
        ]
    ),
    "reviews": pa.schema(
        [
            *_required(seed=pa.int64(), run=pa.int32(), outcome=pa.string()),
            *_required(chances=pa.list_(pa.float64()), mistakes=pa.list_(_MISTAKE)),
            *(pa.field(name, _LUCK) for name in ("luckiest", "unluckiest")),
        ]
    ),
}


def _by_id(table: str, *dropped: str) -> list[pa.Field]:
    kept = (field for field in SCHEMAS[table] if field.name not in ("seed", *dropped))
    return [*_required(id=pa.string()), *kept]


# An imported game is known by its id, and has some columns of its own.
SCHEMAS |= {
    "imported_moves": pa.schema(_by_id("moves")),
    "imported_games": pa.schema(
        [
            *_by_id("games", "run", "verdict", "positions", "wanted"),
            pa.field("player", pa.string()),
            pa.field("seed", pa.int64()),
            pa.field("position", pa.string()),  # as text, if there is no seed
            *_required(undos=pa.int32(), peeked=pa.bool_(), abandoned=pa.bool_()),
            *_required(fingerprint=pa.int64()),  # tells a repeat from another game with its id
            pa.field("deal", pa.int64()),  # a hash of the starting position
            pa.field("wanted", _WANTED_LIST),
            pa.field("auto_finished", pa.bool_()),
            pa.field("actions", pa.binary()),  # the file's moves and undos, unless they are `line`
        ]
    ),
    "imported_postmortems": pa.schema([*_by_id("postmortems", "run"), ("run", pa.int32())]),
    "imported_reviews": pa.schema(_by_id("reviews")),
}

#: By table, the columns that files of an earlier release may lack. They read as null there.
ADDED_COLUMNS = {
    "games": ("breaks",),
    "postmortems": ("conflicts",),
    "imported_games": ("breaks", "deal", "wanted", "auto_finished", "actions"),
    "imported_postmortems": ("run",),
}

#: What PyArrow raises for content that is not a sound file with the expected columns.
UNREADABLE = (OSError, ValueError, TypeError, LookupError, pa.ArrowException)
_DELTA, _PLAIN = "DELTA_BINARY_PACKED", "PLAIN"
_WANTED_ENCODINGS = {f"wanted.list.element.{field.name}": (_DELTA, "lz4") for field in WANTED}
_MOVE_ENCODINGS = {
    "ply": (_PLAIN, "lz4"),
    "card": (_DELTA, "none"),
    "source": (_DELTA, "lz4"),
    "target": (_DELTA, "none"),
    "home": (_DELTA, "lz4"),
    "stock": (_DELTA, "zstd"),
    "waste": (_DELTA, "zstd"),
    "spaces": (_PLAIN, "lz4"),
}
#: Encoding is half of a run's time, so the large columns each have the encoding and compression
#: that was quickest for its size. Any other column has a dictionary, which DuckDB reads quickest.
#: Fastparquet fails on nulls in a delta column, and on an empty dictionary that is not compressed.
_ENCODINGS = {
    "moves": {"seed": (_PLAIN, "lz4")} | _MOVE_ENCODINGS,
    "games": {"seed": (_DELTA, "none"), "line": (_PLAIN, "zstd")} | _WANTED_ENCODINGS,
    "postmortems": {"winning_line": (_PLAIN, "zstd")},
    "reviews": {"chances.list.element": (_PLAIN, "zstd")},
    "imported_reviews": {"chances.list.element": (_PLAIN, "zstd")},
    "imported_moves": _MOVE_ENCODINGS,
    "imported_games": dict.fromkeys(("id", "position", "line", "actions"), (_PLAIN, "zstd"))
    | _WANTED_ENCODINGS,
    "imported_postmortems": {"winning_line": (_PLAIN, "zstd")},
}


def parquet_file(
    table: str,
    row_groups: Iterable[pa.Table | pa.RecordBatch],
    footer: Mapping[str, str] | None = None,
) -> bytes:
    schema, sink, columns = SCHEMAS[table], pa.BufferOutputStream(), _ENCODINGS[table]
    others = [f.name for f in schema if not pa.types.is_nested(f.type) and f.name not in columns]
    codecs = {name: codec for name, (_, codec) in columns.items()}
    with pq.ParquetWriter(
        sink,
        schema,
        column_encoding={name: encoding for name, (encoding, _) in columns.items()},
        compression=dict.fromkeys(others, "lz4") | codecs,
        use_dictionary=others,
        write_statistics=["seed", "id"],
        write_page_checksum=True,
        write_batch_size=1 << 14,
        max_rows_per_page=1 << 17,
    ) as writer:
        for rows in row_groups:
            writer.write(rows)
        writer.add_key_value_metadata(footer or {})
    return sink.getvalue().to_pybytes()


def open_parquet(content: bytes) -> pq.ParquetFile:
    """Reading from it checks each page's checksum, where the file has them."""
    return pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)


def rows_in(content: bytes, table: str, columns: Iterable[str] | None = None) -> pa.Table:
    """Some or all of a file's columns, as they are in today's files."""
    file, names = open_parquet(content), list(columns or SCHEMAS[table].names)
    lacking = set(ADDED_COLUMNS.get(table, ())) - set(file.schema_arrow.names)
    rows = file.read([name for name in names if name not in lacking], use_threads=False)
    schema = pa.schema(map(SCHEMAS[table].field, names))
    arrays = [pa.nulls(len(rows), f.type) if f.name in lacking else rows[f.name] for f in schema]
    return pa.Table.from_arrays(arrays, names).cast(schema)


def unpack_line(line: bytes) -> list[int]:
    """Decode a game's `line` column, which is its packed move list, into move codes."""
    return [code for (code,) in struct.iter_unpack("<H", line)]


def unpack_moves(line: bytes) -> list[Move]:
    return list(map(move_from_code, unpack_line(line)))


def move_rows(rows: Rows) -> pa.RecordBatch:
    return _record_batch("moves", rows._asdict())


def game_rows(batch: Batch, run: int) -> pa.RecordBatch:
    lines, facts, games = batch.lines, batch.lines.facts, len(batch.seeds)
    columns: dict[str, Any] = {name: facts[name] for name in facts.dtype.names or ()}
    columns |= zip(WANTED_COUNTS, facts["wanted_by_place"].T, strict=True)
    columns |= {
        "seed": batch.seeds.start + np.arange(games),
        "run": np.full(games, run),
        "won": lines.endings == WON,
        "ending": lines.endings,
        "moves": np.diff(lines.offsets),
        "wanted": _wanted_lists(facts),
        "line": pa.Array.from_buffers(
            pa.binary(),
            games,
            [None, pa.py_buffer(lines.offsets * 2), pa.py_buffer(lines.moves.astype("<u2"))],
        ),
    }
    return _record_batch("games", columns)


def _wanted_lists(facts: Array) -> pa.Array:
    counts = facts["wanted"].astype(np.int64)
    offsets = np.append(0, np.cumsum(counts)).astype(np.int32)
    # The byte offset in `facts` of each game's entries, counted from the start of their field.
    filled = np.repeat(np.arange(len(facts)) * facts.itemsize - offsets[:-1], counts)
    filled += np.arange(len(filled))
    raw = facts.view(np.uint8)
    layout: Any = facts.dtype.fields
    entries = [_array(raw[layout[f"wanted_{f.name}"][1] :][filled], f) for f in WANTED]
    return pa.Array.from_buffers(
        SCHEMAS["games"].field("wanted").type,
        len(facts),
        [None, pa.py_buffer(offsets)],
        children=[pa.StructArray.from_arrays(entries, fields=list(WANTED))],
    )


def _record_batch(table: str, columns: dict[str, Any]) -> pa.RecordBatch:
    schema = SCHEMAS[table]
    arrays = [_array(columns[field.name], field) for field in schema]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def _array(values: Array | pa.Array, field: pa.Field) -> pa.Array:
    """Convert to Arrow without `pa.array`, which would import pandas into every worker."""
    if isinstance(values, pa.Array):
        return values
    present = pa.py_buffer(_bits(values != NEVER)) if field.nullable else None
    if field.type == pa.bool_():
        data = _bits(values)
    else:
        data = np.ascontiguousarray(values, str(field.type))
    return pa.Array.from_buffers(field.type, len(values), [present, pa.py_buffer(data)])


def _bits(flags: Array) -> Array:
    return np.packbits(flags, bitorder="little")
