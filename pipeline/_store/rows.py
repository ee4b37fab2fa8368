"""The engine's arrays as Arrow rows."""

from typing import Any

import numpy as np
import pyarrow as pa

from pipeline._store.parquet import SCHEMAS, WANTED, WANTED_COUNTS
from sim._codes import WON
from sim._compile import Array
from sim._engine import NEVER, Rows
from sim._strategies import Batch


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
