"""Choosing the lost games that still need a post-mortem or a review, and examining them in workers.

The sample is the lost games with the lowest seeds, or of imported games, with the lowest hashes of
their ids. So the sample is unbiased, and a larger sample contains every smaller one.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NamedTuple

import pyarrow as pa

from pipeline.store.games import start_of
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import SCHEMAS, unpack_moves
from pipeline.store.shard_files import Identity, examined_shard
from pipeline.store.shards import Shard, ShardFiles
from pipeline.study.requests import ExaminationRequest
from pipeline.workers.jobs import TimeLimit, TimeUpError
from sim import Game, Rules
from sim.parsing.values import MAX_SEED
from sim.solving.limits import Known, Progress, SearchLimits
from sim.solving.postmortems import examine_line
from sim.solving.verdicts import decide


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
    request: ExaminationRequest,
    identity: Identity,
    seconds: float,
) -> ShardFiles | None:
    """Examine as many games as fit in `seconds`. The result is None if that is none."""
    rows, progress = [], TimeLimit(seconds)
    find = _review if request.kind == "reviews" else _postmortem
    with suppress(TimeUpError):
        for name, seed, position, line, known in games:
            game = Game(start_of(rules, seed, position), unpack_moves(line), "stalled")
            found = find(game, request.limits, known, progress)
            rows.append(found | {blank.game_column: name, "run": blank.run})
    table = pa.Table.from_pylist(rows, SCHEMAS[blank.schema_name(request.kind)])
    return examined_shard(blank, request.kind, table, identity) if rows else None


def _postmortem(
    game: Game, limits: SearchLimits, known: Known, progress: Progress
) -> dict[str, Any]:
    found = examine_line(game.start, game.moves, limits, known, progress)
    used = {"budget": limits.budget, "conflicts": limits.conflicts if limits.deep else None}
    return vars(found) | used | {"winning_line": " ".join(found.winning_line) or None}


def _review(game: Game, limits: SearchLimits, known: Known, progress: Progress) -> dict[str, Any]:
    """The solver is asked about every deal, so that the share of losses that were dealt is fair."""
    from sim.reviewing.reviews import drafts  # here, since this loads Numba

    def verdict() -> str:
        if known.winnable_ply is not None or known.lost_ply == 0:
            return "unwinnable" if known.lost_ply == 0 else "winnable"
        return decide(game.start, limits, progress).verdict

    *_, found = drafts(game, progress, verdict)
    return asdict(found)


def describe_examining(rules: Rules, games: Sequence[LostGame], *_: object) -> str:
    return f"examining games {games[0].game} to {games[-1].game} of {rules}"


def unexamined_games(
    snapshot: Snapshot, request: ExaminationRequest, count: int
) -> list[tuple[int, LostGame]]:
    """Those of the first `count` losses that need examining, each with its place among them."""
    # Here, because workers load this module too, and DuckDB is slow to load.
    from pipeline.analyses.games import already_proved
    from pipeline.analyses.queries import run_query
    from pipeline.store.views import viewing

    budget, deep, conflicts = request.limits
    labels = {"rules": request.rules.label, "strategy": request.strategy.label}
    sizes = {"kind": request.kind, "games": count, "budget": budget, "conflicts": conflicts * deep}
    with viewing(snapshot.near([(request.rules, range(MAX_SEED + 1))])) as connection:
        rows = run_query(connection, "unexamined", **labels, **sizes).rows()
        known = already_proved(connection, **labels, games=[row[1] for row in rows]) if rows else {}
    return [
        (place, LostGame(game, seed, position, line, known[game]))
        for place, game, seed, position, line in rows
    ]
