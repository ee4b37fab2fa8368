"""The jobs that play shards, as a runner hands them out."""

from collections.abc import Mapping
from math import inf
from pathlib import Path
from typing import Any

from pipeline._store import Catalog, Shard, Snapshot, check_file, read_rows, unpack_line
from pipeline._workers import Job
from sim import Rules, Strategy
from sim._codes import VERDICTS


def play_job(
    rules: Rules,
    strategy: Strategy,
    blank: Shard,
    catalog: Catalog,
    staging: Path | None,
    extras: dict[str, Any] | None = None,
    seconds: float = inf,
) -> Job:
    return Job(
        f"playing seeds {blank.seeds[0]} to {blank.seeds[-1]} of {rules} with {strategy}",
        "pipeline._tasks.running.shard_jobs:play_shard",
        (rules, strategy, blank, catalog.identity(blank.keys), staging, extras, seconds),
        strategy,
        rules,
    )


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
    return min(earlier["budget"], later["budget"]) if earlier["deep"] else later["budget"]
