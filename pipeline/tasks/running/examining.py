"""Choosing the lost games that still need a post-mortem, and examining them in workers.

The sample is the lost games with the lowest seeds, or of imported games, with the lowest hashes of
their ids. So the sample is unbiased, and a larger sample contains every smaller one.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa

from pipeline.store.games import start_of
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import SCHEMAS, unpack_moves
from pipeline.store.shard_files import Identity, postmortem_shard
from pipeline.store.shards import Shard, ShardFiles
from pipeline.study.requests import PostmortemRequest
from pipeline.workers.jobs import TimeLimit, TimeUpError
from sim import Rules
from sim.parsing.values import MAX_SEED
from sim.solving.limits import Known, SearchLimits
from sim.solving.postmortems import examine_line


class LostGame(NamedTuple):
    game: int | str  # its seed, or its id
    seed: int | None
    position: str | None  # as text, if it has no seed
    line: bytes  # its packed moves
    known: Known


def examine(
    rules: Rules,
    games: Sequence[LostGame],
    blank: Shard,
    effort: SearchLimits,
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


def describe_examining(rules: Rules, games: Sequence[LostGame], *_: object) -> str:
    return f"examining games {games[0].game} to {games[-1].game} of {rules}"


def unexamined_games(
    snapshot: Snapshot, request: PostmortemRequest, count: int
) -> list[tuple[int, LostGame]]:
    """Those of the first `count` losses that need a post-mortem, each with its place among them."""
    # Here, because workers load this module too, and DuckDB is slow to load.
    from pipeline.analyses.games import already_proved
    from pipeline.analyses.queries import run_query
    from pipeline.store.views import viewing

    budget, deep, conflicts = request.effort
    labels = {"rules": request.rules.label, "strategy": request.strategy.label}
    sizes = {"games": count, "budget": budget, "conflicts": conflicts * deep}
    with viewing(snapshot.near([(request.rules, range(MAX_SEED + 1))])) as connection:
        rows = run_query(connection, "unexamined", **labels, **sizes).rows()
        known = already_proved(connection, **labels, games=[row[1] for row in rows]) if rows else {}
    return [
        (place, LostGame(game, seed, position, line, known[game]))
        for place, game, seed, position, line in rows
    ]
