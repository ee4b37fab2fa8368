"""Rebuilding move rows from the games' stored move lists. No strategy has to play again."""

from collections.abc import Callable, Sequence

from pipeline._store import Shard, Writer, read_rows
from pipeline._workers import Job, Pool

_SHARDS_AT_ONCE = 50  # how many are rebuilt for each rewrite of the index


def rebuild_move_rows(
    writer: Writer, shards: Sequence[Shard], pool: Pool, advance: Callable[[int], None]
) -> None:
    """Each shard's `keeps` says which rows it is to have."""
    folder = writer.folder
    rule_sets = writer.before.catalog.rules_by_key

    def job(shard: Shard) -> Job:
        rules = rule_sets[shard.rules_key]
        lines = read_rows(folder, shard, "games", ["line"])["line"].to_pylist()
        return Job(
            f"rebuilding the moves of seeds {shard.seeds[0]} to {shard.seeds[-1]} of {rules}",
            "pipeline._tasks.running.shard_jobs:rebuild_moves",
            (rules, shard, lines, writer.catalog.identity(shard.keys), folder.staging),
        )

    for start in range(0, len(shards), _SHARDS_AT_ONCE):
        rebuilt = []
        for shard, _ in pool.results(map(job, shards[start : start + _SHARDS_AT_ONCE])):
            rebuilt.append(shard)
            advance(shard.games)
        writer.exchange(rebuilt, rebuilt)
