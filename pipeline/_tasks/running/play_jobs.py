"""The jobs that play shards, as a runner hands them out."""

from math import inf
from pathlib import Path
from typing import Any

from pipeline._store import Catalog, Shard
from pipeline._workers import Job
from sim import Rules, Strategy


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
