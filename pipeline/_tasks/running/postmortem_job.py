"""A worker's job. It is pure: lost games in, a Parquet file of post-mortems out."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from pipeline._store import SCHEMAS, parquet_file, unpack_moves
from pipeline._workers import TimeLimit, TimeUpError
from sim import Rules
from sim._solver import Known, SearchLimits

if TYPE_CHECKING:
    from sim import Postmortem


class LostGame(NamedTuple):
    seed: int
    line: bytes  # its packed moves
    known: Known


def examine(
    tag: int,
    rules: Rules,
    games: Sequence[LostGame],
    effort: SearchLimits,
    run: int,
    seconds: float,
) -> tuple[int, int, bytes]:
    """Examine as many games as fit in `seconds`. Return the tag, that count and their file."""
    from sim import Position  # the runner imports this module too, and need not wait for Numba
    from sim._solver import examine_line

    rows, progress = [], TimeLimit(seconds)
    with suppress(TimeUpError):
        for seed, line, known in games:
            moves = unpack_moves(line)
            found = examine_line(Position.deal(rules, seed), moves, effort, known, progress)
            rows.append(stored_columns(found, effort) | {"seed": seed, "run": run})
    table = pa.Table.from_pylist(rows, SCHEMAS["postmortems"])
    return tag, len(rows), parquet_file("postmortems", [table])


def stored_columns(found: "Postmortem", effort: SearchLimits) -> dict[str, Any]:
    """The columns of a post-mortem's row, except those that say which game it is about."""
    return vars(found) | {
        "winning_line": " ".join(found.winning_line) or None,
        "budget": effort.budget,
        "conflicts": effort.conflicts if effort.deep else None,
    }
