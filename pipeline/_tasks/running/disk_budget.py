"""Keeping a store within a size during a run."""

from math import inf

from pipeline._store import READERS_SECONDS, Folder, Shard, Writer, total_bytes
from pipeline._tasks.upkeep.dropping import drop_rows, rows_to_drop

_RECORDS_BYTES = 10_000  # kept free for the run's record and the like
_ENTRY_BYTES = 900  # of a shard's entry in the manifest
_SLACK = 0.05  # of the budget, freed beyond what is needed, so that rows are not dropped each time


class DiskBudget:
    """Makes room by dropping move rows, oldest first. It is `spent` once that is not enough."""

    def __init__(self, writer: Writer, folder: Folder, max_bytes: float) -> None:
        self._writer, self._max_bytes, self.spent = writer, max_bytes, False
        self._folder, self._has_rows_to_drop = folder, True
        self.measure()

    def measure(self) -> None:
        self._writer.flush()
        used = self._folder.used_bytes() if self._max_bytes < inf else 0
        self.room = self._max_bytes - used - _RECORDS_BYTES

    def take(self, size: int) -> bool:
        """Make room for so many bytes, and count them as used. False if there is no room."""
        if size > self.room and self._has_rows_to_drop:
            self._drop_rows(size - self.room + _SLACK * self._max_bytes)
        if fits := size <= self.room:
            self.room -= size
        return fits

    def admit(self, shard: Shard) -> Shard | None:
        """A staged shard as it may be added: whole, without its move rows, or not at all."""
        if not self.spent:
            for form in (shard, shard.without_moves()):
                may_keep_rows = self._has_rows_to_drop or not form.keeps
                if may_keep_rows and self.take(total_bytes([form]) + _ENTRY_BYTES):
                    self._writer.discard(set(shard.names) - set(form.names))
                    return form
        self._writer.discard(shard.names)
        self.spent = True
        return None

    def _drop_rows(self, excess: float) -> None:
        self._writer.flush()
        shards = rows_to_drop(self._writer.store, None, excess)
        self._has_rows_to_drop = sum(shard.files["moves"].size for shard in shards) >= excess
        drop_rows(self._writer, shards, READERS_SECONDS)
        self.measure()
