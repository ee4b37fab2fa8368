"""From the engine's arrays to Parquet bytes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._store.schema import SCHEMAS, WANTED, WANTED_COUNTS
from sim._batch import Batch
from sim._codes import WON
from sim._engine.facts import NEVER
from sim._engine.log import Rows
from sim._engine.record import Array


def to_parquet(table: str, row_groups: Iterable[pa.Table | pa.RecordBatch]) -> bytes:
    # Split into byte streams, small integers are one dense stream and three of zeros. That is
    # smaller than with dictionaries, and over twice as fast to write.
    schema = SCHEMAS[table]
    integers = [field.name for field in schema if pa.types.is_integer(field.type)]
    integers += [
        f"wanted.list.element.{field.name}" for field in WANTED if "wanted" in schema.names
    ]
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        use_dictionary=False,
        column_encoding=dict.fromkeys(integers, "BYTE_STREAM_SPLIT"),
        write_statistics=["seed"],
        write_batch_size=1 << 16,
        max_rows_per_page=1 << 18,
        write_page_checksum=True,
    ) as writer:
        for rows in row_groups:
            writer.write(rows)
    return sink.getvalue().to_pybytes()


def move_rows(rows: Rows) -> pa.RecordBatch:
    return _record_batch("moves", rows._asdict())


def game_rows(batch: Batch, facts: Array, run: int) -> pa.RecordBatch:
    lines, games = batch.lines, len(batch.seeds)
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
    filled = np.arange(facts["wanted_card"].shape[1]) < facts["wanted"][:, None]
    entries = [_array(facts[f"wanted_{field.name}"][filled], field) for field in WANTED]
    offsets = np.append(0, np.cumsum(facts["wanted"], dtype=np.int64)).astype(np.int32)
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
    """Like `pa.array`, which would import pandas into every worker."""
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
