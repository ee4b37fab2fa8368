"""Choosing the lost games that still need a post-mortem, and examining them in workers.

The sample is the lost games with the lowest seeds, or of imported games, with the lowest hashes of
their ids. So the sample is unbiased, and a larger sample contains every smaller one.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa

from pipeline import clock
from pipeline.store.catalog import Catalog, Import
from pipeline.store.games import start_of
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import SCHEMAS, unpack_moves
from pipeline.store.shard_files import Identity, postmortem_shard
from pipeline.store.shards import Shard, ShardFiles
from pipeline.study.requests import PostmortemRequest
from pipeline.tasks.running.budgets import GRACE_SECONDS, TimeBudget
from pipeline.workers.jobs import Call, Pool, TimeLimit, TimeUpError, map_jobs
from sim import Rules
from sim.solving.limits import Known, SearchLimits
from sim.solving.postmortems import examine_line

_GAMES_A_FILE, _DEEP_GAMES_A_FILE = 5, 2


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


class PostmortemBatch(NamedTuple):
    """The games that one job examines."""

    turn: int  # how many of the request's games come before these
    request: PostmortemRequest
    games: list[LostGame]


def plan_postmortems(
    postmortems: Sequence[PostmortemRequest], snapshot: Snapshot
) -> list[PostmortemBatch]:
    # Here, because workers load this module too, and DuckDB is slow to load.
    from pipeline.analyses.games import already_proved
    from pipeline.analyses.queries import run_query
    from pipeline.store.views import viewing

    batches = []
    with viewing(snapshot) as connection:
        for request in postmortems:
            budget, deep, conflicts = request.effort
            labels = {"rules": request.rules.label, "strategy": request.strategy.label}
            sizes = {"games": request.games, "budget": budget, "conflicts": conflicts * deep}
            rows = run_query(connection, "unexamined", **labels, **sizes).rows()
            known = already_proved(connection, **labels, games=[r[0] for r in rows]) if rows else {}
            games = [
                LostGame(game, seed, text, line, known[game]) for game, seed, text, line in rows
            ]
            size = _DEEP_GAMES_A_FILE if deep else _GAMES_A_FILE
            batches += [
                PostmortemBatch(n, request, games[n : n + size]) for n in range(0, len(games), size)
            ]
    return sorted(batches, key=lambda batch: batch.turn)


def examine_batches(
    pool: Pool, batches: Iterable[PostmortemBatch], catalog: Catalog, run: int, time: TimeBudget
) -> Iterator[ShardFiles]:
    def calls() -> Iterator[Call]:
        for _, (rules, source, _, effort), games in batches:
            if (seconds := time.end - clock.now()) <= 0:
                return
            blank = Shard(*catalog.add(rules, source), 0, 0, run, isinstance(source, Import))
            yield rules, games, effort, blank, catalog.identity(blank.keys), seconds

    def doing(rules: Rules, games: Sequence[LostGame], *_: object) -> str:
        return f"examining games {games[0].game} to {games[-1].game} of {rules}"

    results = map_jobs(pool, examine, calls(), doing, deadline=time.end + GRACE_SECONDS)
    return (files for _, files in results if files)
