"""Keeping a run within its time, and its store within a size."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from pipeline import clock
from pipeline.errors import StoreError
from pipeline.store.places import Folder
from pipeline.store.shards import Shard, total_bytes
from pipeline.store.writer import READERS_SECONDS, Writer
from pipeline.study.requests import Study
from pipeline.tasks.progress import Reporter
from pipeline.tasks.upkeep.shrinking import drop_rows, merge_shards, rows_to_drop, small_merges
from pipeline.workers.jobs import GAME_SECONDS
from sim.strategies.strategy import PYTHON

#: A timed run stops when the disk has no more than this left.
RESERVE_BYTES = 200 * 10**6
GRACE_SECONDS = 2  # after the time is up, for workers to hand in what they have
_LEAST_GAME_SECONDS = 5
_RECORDS_BYTES = 10_000  # kept free for the run's record and the like
_ENTRY_BYTES = 1800  # of a shard's entry in the manifest and in its copy
_SLACK = 0.05  # of the budget, freed beyond what is needed, so that rows are not dropped each time


class TimeBudget:
    """When a run must end, as a time on `clock`. It starts now."""

    def __init__(self, study: Study) -> None:
        self.start = clock.now()
        self.end = self.start + study.seconds
        #: How long a user's strategy may take over one game. A short run leaves time for others.
        self.game_seconds = study.game_seconds or min(
            GAME_SECONDS, max(study.seconds / 2, _LEAST_GAME_SECONDS)
        )
        has_users_code = any(request.strategy.name == PYTHON for request in study.requests)
        #: A game that is under way when the time is up must either end or be found stuck.
        self.grace = GRACE_SECONDS + self.game_seconds * has_users_code


class DiskBudget:
    """Makes room by dropping move rows, oldest first. It is `spent` once that is not enough."""

    def __init__(self, writer: Writer, folder: Folder, study: Study) -> None:
        self._writer, self._max_bytes, self.spent = writer, study.max_bytes, False
        self._folder, self._has_rows_to_drop, self._keeps_rows = folder, study.may_drop_rows, True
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
            for form in [shard, shard.without_moves()] if "moves" in shard.files else [shard]:
                may_keep_rows = self._keeps_rows or "moves" not in form.files
                if may_keep_rows and self.take(total_bytes([form]) + _ENTRY_BYTES):
                    self._writer.discard(set(shard.names) - set(form.names))
                    return form
        self._writer.discard(shard.names)
        self.spent = True
        return None

    def check_disk(self) -> None:
        folder = self._folder
        if folder.free_bytes() < RESERVE_BYTES:
            raise StoreError(
                f"The disk of {folder} is nearly full, so the run stopped early. Finished games "
                f"are kept. Make room with: {folder.command('prune', '--older-than', '7d')}"
            )

    def merge(self, chosen: Callable[[Shard], bool], reporter: Reporter) -> None:
        """Merge the small shards among those chosen, as far as there is room to."""
        self.take(0)
        groups = small_merges(filter(chosen, self._writer.store.identified))
        with suppress(StoreError):  # which has noted a faulty file, so the run will end by failing
            merge_shards(self._writer, groups, READERS_SECONDS, reporter, self.room)
        self.measure()

    def _drop_rows(self, excess: float) -> None:
        self._writer.flush()
        shards = rows_to_drop(self._writer.store, None, excess)
        self._has_rows_to_drop = sum(shard.files["moves"].size for shard in shards) >= excess
        self._keeps_rows = self._has_rows_to_drop
        drop_rows(self._writer, shards, READERS_SECONDS)
        self.measure()
