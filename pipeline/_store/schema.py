"""The columns of the Parquet files. docs/tables.md says what they mean."""

import struct

import pyarrow as pa

from sim._codes import PLACES, Move, move_from_code


def _required(**columns: pa.DataType) -> list[pa.Field]:
    return [pa.field(name, kind, nullable=False) for name, kind in columns.items()]


_BYTE = pa.uint8()

WANTED_COUNTS = [f"wanted_{place.replace('-', '_')}" for place in PLACES]
WANTED = pa.struct(_required(card=_BYTE, place=_BYTE, depth=_BYTE))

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
            *_required(wanted=pa.list_(pa.field("element", WANTED, nullable=False))),
            *_required(line=pa.binary()),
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
}


def _like(table: str, *dropped: str) -> list[pa.Field]:
    return [*_required(id=pa.string()), *(f for f in SCHEMAS[table] if f.name not in dropped)]


IMPORTED_SCHEMAS = {
    "imported_games": pa.schema(
        [
            *_like("games", "seed", "run", "verdict", "positions", "wanted"),
            pa.field("player", pa.string()),
            pa.field("seed", pa.int64()),
            pa.field("position", pa.string()),  # as text, if there is no seed
            *_required(undos=pa.int32(), peeked=pa.bool_(), abandoned=pa.bool_()),
            *_required(fingerprint=pa.int64()),  # tells a repeat from another game with its id
        ]
    ),
    "imported_moves": pa.schema(_like("moves", "seed")),
    "imported_postmortems": pa.schema(_like("postmortems", "seed", "run")),
}

#: By table, the columns that files of an earlier release may lack. They read as null there.
ADDED_COLUMNS = {"postmortems": ("conflicts",)}


def unpack_line(line: bytes) -> list[int]:
    """Decode a game's `line` column, which is its packed move list, into move codes."""
    return [code for (code,) in struct.iter_unpack("<H", line)]


def unpack_moves(line: bytes) -> list[Move]:
    return list(map(move_from_code, unpack_line(line)))
