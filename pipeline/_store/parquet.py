"""How Parquet files are encoded. Only encodings that all the common readers know are used."""

from collections.abc import Iterable, Mapping

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._store.schema import IMPORTED_SCHEMAS, SCHEMAS, WANTED

#: What PyArrow raises for content that is not a sound file with the expected columns.
UNREADABLE = (OSError, ValueError, TypeError, pa.ArrowException)
_DELTA, _PLAIN = "DELTA_BINARY_PACKED", "PLAIN"
#: Encoding is half of a run's time, so the large columns each have the encoding and compression
#: that was quickest for its size. Any other column has a dictionary, which DuckDB reads quickest.
#: Fastparquet fails on nulls in a delta column, and on an empty dictionary that is not compressed.
_ENCODINGS = {
    "moves": {
        "seed": (_PLAIN, "lz4"),
        "ply": (_PLAIN, "lz4"),
        "card": (_DELTA, "none"),
        "source": (_DELTA, "lz4"),
        "target": (_DELTA, "none"),
        "home": (_DELTA, "lz4"),
        "stock": (_DELTA, "zstd"),
        "waste": (_DELTA, "zstd"),
        "spaces": (_PLAIN, "lz4"),
    },
    "games": {
        "seed": (_DELTA, "none"),
        "line": (_PLAIN, "zstd"),
        **{f"wanted.list.element.{field.name}": (_DELTA, "lz4") for field in WANTED},
    },
    "postmortems": {"winning_line": (_PLAIN, "zstd")},
    "imported_games": dict.fromkeys(("id", "position", "line"), (_PLAIN, "zstd")),
}
_ENCODINGS["imported_moves"] = {k: v for k, v in _ENCODINGS["moves"].items() if k != "seed"}
_ENCODINGS["imported_postmortems"] = _ENCODINGS["postmortems"]


def parquet_file(
    table: str,
    row_groups: Iterable[pa.Table | pa.RecordBatch],
    footer: Mapping[str, str] | None = None,
) -> bytes:
    schema, sink = (SCHEMAS | IMPORTED_SCHEMAS)[table], pa.BufferOutputStream()
    columns = _ENCODINGS[table]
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
