"""The lists of files behind a connection's views. DuckDB asks for them at each query.

At first they are the files of the connection's snapshot. If a prune or a repair replaces some of
those, the lists switch to the new files that hold the same games.
"""

import glob
import threading
from bisect import bisect_right

from pipeline._store.manifest import Shard
from pipeline._store.schema import SCHEMAS
from pipeline._store.snapshot import Snapshot


class FileLists:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._lock = snapshot, threading.Lock()
        self._edition = snapshot.edition
        self.lists = _lists(snapshot)

    def __call__(self, table: str) -> list[str]:
        folder = self._snapshot.folder
        with self._lock:
            if folder.edition() != self._edition:
                now = Snapshot.take(folder)
                now.shards = _successors(self._snapshot.shards, now.shards)
                self._edition, self.lists = now.edition, _lists(now)
            return self.lists[table] or [glob.escape(str(folder.no_rows(table)))]


def _lists(snapshot: Snapshot) -> dict[str, list[str]]:
    return {table: sorted(map(glob.escape, snapshot.files(table))) for table in SCHEMAS}


def _successors(before: list[Shard], now: list[Shard]) -> list[Shard]:
    starts = sorted((shard.rules_key, shard.strategy_key, shard.first_seed) for shard in before)

    def holds_one(shard: Shard) -> bool:
        keys = shard.rules_key, shard.strategy_key
        ends = (
            bisect_right(starts, (*keys, seed)) for seed in (shard.seeds[0] - 1, shard.seeds[-1])
        )
        return next(ends) < next(ends)

    return list(filter(holds_one, now))
