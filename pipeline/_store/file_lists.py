"""The lists of files behind a connection's views. DuckDB asks for them at each query.

At first they are the files of the connection's snapshot. If a prune or a repair replaces some of
those, the lists switch to the new files that hold the same games.
"""

import glob
import threading

from pipeline._store.schema import SCHEMAS
from pipeline._store.shards import Coverage, Shard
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
    root = glob.escape(str(snapshot.folder.root))
    return {table: sorted(f"{root}/{name}" for name in snapshot.names(table)) for table in SCHEMAS}


def _successors(before: list[Shard], now: list[Shard]) -> list[Shard]:
    coverage = Coverage(before)
    return [shard for shard in now if coverage.lacking(shard) != [shard.seeds]]
