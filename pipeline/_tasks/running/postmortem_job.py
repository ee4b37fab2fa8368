"""A worker's job. It is pure: lost games in, a shard of post-mortems out."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa

from pipeline._store import (
    SCHEMAS,
    Identity,
    Shard,
    ShardFiles,
    postmortem_shard,
    start_of,
    unpack_moves,
)
from pipeline._workers import TimeLimit, TimeUpError
from sim import Rules
from sim._solver import Known, SearchLimits, examine_line


class LostGame(NamedTuple):
    game: int | str  # its seed, or its id
    seed: int | None
    position: str | None  # as text, if it has no seed
    line: bytes  # its packed moves
    known: Known


def examine(
    rules: Rules,
    games: Sequence[LostGame],
    effort: SearchLimits,
    blank: Shard,
    identity: Identity,
    seconds: float,
) -> ShardFiles | None:
    """Examine as many games as fit in `seconds`. The result is None if that is none."""
    rows, progress = [], TimeLimit(seconds)
    limits = {"budget": effort.budget, "conflicts": effort.conflicts if effort.deep else None}
    with suppress(TimeUpError):
        for game, seed, position, line, known in games:
            start = start_of(rules, seed, position)
            found = examine_line(start, unpack_moves(line), effort, known, progress)
            own = {blank.game_column: game, "run": blank.run}
            rows.append(
                vars(found) | own | limits | {"winning_line": " ".join(found.winning_line) or None}
            )
    table = pa.Table.from_pylist(rows, SCHEMAS[blank.schema_name("postmortems")])
    return postmortem_shard(blank, table, identity) if rows else None
