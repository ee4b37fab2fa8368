"""Freeing space. Only move rows are ever deleted, and they can be rebuilt from the games."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from pipeline._store import Shard, Snapshot, Writer


def rows_to_drop(snapshot: Snapshot, older_than: float | None, excess: float) -> list[Shard]:
    """The shards that are to lose their move rows.

    They are those whose run started at least `older_than` seconds ago, and then more, oldest first,
    until `excess` bytes are freed.
    """
    started = {run.run: datetime.fromisoformat(run.started) for run in snapshot.runs}
    present, dropped = datetime.now(UTC), []
    for shard in sorted(
        snapshot.shards, key=lambda s: (started.get(s.run, present), -s.first_seed)
    ):
        age = present - started.get(shard.run, present)
        too_old = older_than is not None and age >= timedelta(seconds=older_than)
        if "moves" in shard.files and (too_old or excess > 0):
            dropped.append(shard)
            excess -= shard.files["moves"].size
    return dropped


def drop_rows(writer: Writer, shards: Sequence[Shard], wait: float) -> None:
    if shards:
        writer.commit([shard.without_moves() for shard in shards], shards, wait=wait)
