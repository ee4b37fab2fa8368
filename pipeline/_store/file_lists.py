"""The lists of files behind a connection's views. DuckDB asks for them at each query.

At first they are the files of the connection's snapshot. If a prune or a repair replaces some of
those, the lists switch to the new files that hold the same games. A merged file may also
hold games that are newer than the snapshot, and the views leave those out.
"""

import glob
import threading
from dataclasses import replace

from pipeline._store.postmortems import postmortem_files
from pipeline._store.schema import SCHEMAS
from pipeline._store.shards import Coverage
from pipeline._store.snapshot import Snapshot


class FileLists:
    def __init__(self, snapshot: Snapshot) -> None:
        self._first, self._lock = snapshot, threading.Lock()
        self._current, self.lists = snapshot, _lists(snapshot)
        self._newer: list[dict[str, str | int]] = []

    def of_table(self, table: str) -> list[str]:
        self._refresh()
        return self.lists[table] or [glob.escape(str(self._first.folder.no_rows(table)))]

    def of_games(self, rule_sets: list[str], strategies: list[str], first_run: int) -> list[str]:
        """The `games` files with these labels that hold any game of `first_run` or a later run."""
        self._refresh()
        snapshot, catalog = self._current, self._current.catalog
        rules_keys = {key for rules, key in catalog.rule_sets.items() if rules.label in rule_sets}
        strategy_keys = {key for one, key in catalog.strategies.items() if one.label in strategies}
        chosen = [
            shard
            for shard in snapshot.shards
            if shard.rules_key in rules_keys
            and shard.strategy_key in strategy_keys
            and shard.run >= first_run
        ]
        return _paths(replace(snapshot, shards=chosen), "games")

    def of_verdicts(self) -> list[str]:
        """The solver's `games` files, and others that may hold a win of a deal with a verdict."""
        self._refresh()
        snapshot = self._current
        strategies = snapshot.catalog.strategies.items()
        solvers = {key for strategy, key in strategies if strategy.name == "solver"}
        spans: dict[str, range] = {}
        for shard in snapshot.shards:
            if shard.strategy_key in solvers:
                span = spans.get(shard.rules_key, shard.seeds)
                spans[shard.rules_key] = range(
                    min(span.start, shard.seeds.start), max(span.stop, shard.seeds.stop)
                )
        examined = {rules_key for rules_key, _ in postmortem_files(snapshot.folder)}
        chosen = [
            shard
            for shard in snapshot.shards
            if shard.wins or shard.strategy_key in solvers
            if shard.rules_key in examined or shard.overlaps(spans.get(shard.rules_key, range(0)))
        ]
        return _paths(replace(snapshot, shards=chosen), "games")

    def newer_seeds(self) -> list[dict[str, str | int]]:
        """The ranges of seeds to leave out, each with the end of its files' path."""
        return self._newer

    def _refresh(self) -> None:
        folder = self._first.folder
        with self._lock:
            if folder.edition() != self._current.edition:
                now = Snapshot.take(folder)
                coverage = Coverage(self._first.shards)
                now.shards = [s for s in now.shards if coverage.lacking(s) != [s.seeds]]
                self._newer = [
                    {"file": shard.name(""), "low": seeds[0], "high": seeds[-1]}
                    for shard in now.shards
                    for seeds in coverage.lacking(shard)
                ]
                self._current, self.lists = now, _lists(now)


def _lists(snapshot: Snapshot) -> dict[str, list[str]]:
    return {table: _paths(snapshot, table) for table in SCHEMAS}


def _paths(snapshot: Snapshot, table: str) -> list[str]:
    root = glob.escape(str(snapshot.folder.root))
    return sorted(f"{root}/{name}" for name in snapshot.names(table))
