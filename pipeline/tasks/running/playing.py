"""Playing shards in workers, and playing stored games again to check that play has not changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pipeline import clock
from pipeline.errors import RunError
from pipeline.store.damage import check_file
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import SCHEMAS, game_rows, move_rows, unpack_line
from pipeline.store.places import Place
from pipeline.store.shard_files import (
    Identity,
    encoded,
    handed_in,
    read_rows,
    with_files,
    with_totals,
)
from pipeline.store.shards import EVERY_GAME, Shard, ShardFiles, keeping_order
from pipeline.study.requests import Request
from pipeline.workers.jobs import Pool, TimeUpError, map_jobs
from sim import Rules, Strategy
from sim.cards import VERDICTS
from sim.log import Rows
from sim.solving.limits import DEFAULT_BUDGET, FIRST_LOOK, work_seconds
from sim.strategies.playing import BATCH_MOVES, Batch, compile_strategy, play_batches

_CONTROL_RULE_SETS = 3
_MOST_CONTROL_GAMES = 10


def play_shard(
    rules: Rules,
    strategy: Strategy,
    blank: Shard,
    identity: Identity,
    staging: Path | None,
    extras: Mapping[str, Any] | None = None,
    seconds: float = inf,
) -> ShardFiles:
    """Play a shard's seeds, or as many of them as fit in `seconds`.

    At least one game is played, unless a `TimeLimit` in `extras` stops the solver during the first.
    """
    deadline = clock.now() + seconds
    compile_strategy(rules, strategy)  # first, so that compiling is not timed as play
    games, cpu_seconds = [], 0.0

    def played() -> Iterator[Batch]:
        nonlocal cpu_seconds
        started = work_seconds()
        with suppress(TimeUpError):
            for batch in play_batches(rules, strategy, blank.seeds, log=True, **extras or {}):
                cpu_seconds += work_seconds() - started
                games.append(game_rows(batch, blank.run))
                yield batch
                if clock.now() >= deadline:
                    return
                started = work_seconds()

    # Each batch is encoded as it arrives, so that the move rows are never all in memory at once.
    moves = encoded(blank, "moves", _row_groups(played(), blank.keeps), identity)
    rows = pa.Table.from_batches(games, SCHEMAS["games"])
    shard = replace(with_totals(blank, rows), cpu_seconds=round(cpu_seconds, 6))
    contents = {"moves": moves} if blank.keeps else {}
    contents["games"] = encoded(shard, "games", [rows], identity)
    return handed_in(with_files(shard, contents), staging)


def describe_shard(rules: Rules, strategy: Strategy, blank: Shard, *_: object) -> str:
    return f"playing seeds {blank.seeds[0]} to {blank.seeds[-1]} of {rules} with {strategy}"


def _row_groups(batches: Iterable[Batch], thousandths: int) -> Iterator[pa.Table]:
    waiting: list[pa.RecordBatch] = []
    for batch in (batch for batch in batches if thousandths):
        rows, offsets = batch.lines.rows, batch.lines.offsets
        if thousandths < EVERY_GAME:
            games = keeping_order(batch.seeds.start + np.arange(len(batch.seeds))) < thousandths
            kept = np.flatnonzero(np.repeat(games, np.diff(offsets)))
            rows = Rows(*(column[kept] for column in rows))
        waiting.append(move_rows(rows))
        if 2 * sum(map(len, waiting)) >= BATCH_MOVES:
            yield pa.Table.from_batches(waiting)
            waiting = []
    if waiting:
        yield pa.Table.from_batches(waiting)


def decided_games(
    store: Snapshot, rules: Rules, solver: Strategy, seeds: range
) -> dict[int, tuple[str, int, list[int]]]:
    """Find games that solvers with other settings decided, and `solver` would play identically."""
    decided = {}
    for player in store.catalog.strategies:
        if (player.name, player.version) != (solver.name, solver.version):
            continue
        limit = _shared_positions(player.parameters, solver.parameters)
        for shard in store.by_pairing.get((rules, player), []):
            if not shard.overlaps(seeds) or check_file(store.place, shard.files["games"]):
                continue
            rows = read_rows(store.place, shard, "games", ["seed", "verdict", "positions", "line"])
            for row in rows.slice(max(seeds.start - shard.first_seed, 0), len(seeds)).to_pylist():
                verdict = VERDICTS[row["verdict"]]
                if row["seed"] in seeds and verdict != "unknown" and row["positions"] < limit:
                    decided[row["seed"]] = verdict, row["positions"], unpack_line(row["line"])
    return decided


def _shared_positions(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> float:
    """For how many positions a later solver repeats the search of an earlier one."""
    goes_as_deep = later["deep"] and later["conflicts"] >= earlier["conflicts"]
    if earlier["deep"] and goes_as_deep and earlier["budget"] == later["budget"]:
        return inf
    first_look = _first_look(later)
    return min(_first_look(earlier), first_look) if earlier["deep"] else first_look


def _first_look(solver: Mapping[str, Any]) -> int:
    return solver["budget"] // (FIRST_LOOK if solver["deep"] else 1)


def control_shards(
    requests: Sequence[Request], snapshot: Snapshot, run: int
) -> dict[tuple[Rules, Strategy], Shard]:
    """A few shards of each strategy. The rule sets rotate from run to run."""
    stored = snapshot.by_pairing
    players: dict[Strategy, list[Rules]] = {}
    for rules, strategy, *_ in requests:
        if (rules, strategy) in stored:
            players.setdefault(strategy, []).append(rules)
    return {
        (rules, strategy): stored[rules, strategy][0]
        for strategy, played in players.items()
        for turn in range(_CONTROL_RULE_SETS * run, _CONTROL_RULE_SETS * (run + 1))
        for rules in [played[turn % len(played)]]
    }


def check_controls(
    pool: Pool, place: Place, shards: Mapping[tuple[Rules, Strategy], Shard], deadline: float
) -> None:
    """Play the first few games of each shard again. Raises `RunError` if any differs."""
    calls = ((*pairing, _control_lines(place, pairing[1], s)) for pairing, s in shards.items())
    doing = "playing control games of {} with {}".format
    changes = [
        change for _, change in map_jobs(pool, first_change, calls, doing, deadline=deadline)
    ]
    if change := next(filter(None, changes), None):
        raise RunError(
            f"CONTROL GAME CHANGED: {change}, although its version is the same. New games "
            "would not be comparable with the stored ones, so none was played. Undo the "
            "change, raise the strategy's version, or use another store."
        )


def _control_lines(place: Place, strategy: Strategy, shard: Shard) -> dict[int, bytes]:
    rows = read_rows(place, shard, "games", ["seed", "positions", "line"])
    count = min(max(strategy._shard_games // 20, 2), _MOST_CONTROL_GAMES)
    return {
        row["seed"]: row["line"]
        for row in rows.slice(0, count).to_pylist()
        if (row["positions"] or 0) < _most_positions(strategy)
    }


def _most_positions(strategy: Strategy) -> int:
    """A stored game serves as a control only if its search was shorter than this."""
    longest = 2 * DEFAULT_BUDGET
    return min(_first_look(strategy.parameters), longest) if strategy._is_deep else longest


def first_change(rules: Rules, strategy: Strategy, lines: Mapping[int, bytes]) -> str | None:
    """Play stored games again, and describe the first one that differs, if any does."""
    for seed, line in lines.items():
        [batch] = play_batches(rules, strategy, range(seed, seed + 1))
        if batch.lines.moves.tolist() != unpack_line(line):
            return f"{strategy} no longer plays seed {seed} of {rules} as it did"
    return None
