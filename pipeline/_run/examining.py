"""A worker's job. It is pure: lost games in, a Parquet file of post-mortems out."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._store.schema import SCHEMAS, unpack_line
from sim import Position, Rules
from sim._notation import move_from_code
from sim._postmortem import examine_line


def examine(
    tag: int, rules: Rules, lines: Sequence[tuple[int, bytes]], budget: int, run: int
) -> tuple[int, bytes]:
    rows = []
    for seed, line in lines:
        moves = list(map(move_from_code, unpack_line(line)))
        found = examine_line(Position.deal(rules, seed), moves, budget)
        context = {"seed": seed, "run": run, "budget": budget}
        rows.append(vars(found) | context | {"winning_line": " ".join(found.winning_line) or None})
    file = pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_pylist(rows, SCHEMAS["postmortems"]),
        file,
        compression="zstd",
        write_page_checksum=True,
    )
    return tag, file.getvalue().to_pybytes()
