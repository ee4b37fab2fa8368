"""What a store holds at one moment. Taking it needs no lock and writes nothing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from pipeline._store.catalog import Catalog
from pipeline._store.folder import Folder, reading
from pipeline._store.manifest import (
    Shard,
    is_there,
    lacking,
    missing_games_warning,
    stored_and_lost,
)
from pipeline._store.postmortems import postmortem_files
from pipeline._store.runs import Run, read_runs
from sim import Rules, Strategy


@dataclass
class Snapshot:
    folder: Folder
    shards: list[Shard]
    catalog: Catalog
    runs: list[Run]
    edition: object
    lost: list[Shard]
    lost_games: int

    @classmethod
    def take(cls, folder: Folder) -> "Snapshot":
        folder.check()
        while True:  # retry if a prune removed files while the manifest was being checked
            edition, (shards, lost) = folder.edition(), stored_and_lost(folder)
            if edition == folder.edition():
                break
        # The catalog and the runs are written before their shards, so they must be read after them.
        catalog = Catalog.read(folder)
        with reading(folder.catalog):
            keys = {*catalog.rule_sets.values(), *catalog.strategies.values()}
            if any({shard.rules_key, shard.strategy_key} - keys for shard in (*shards, *lost)):
                raise KeyError
        runs = [_as_of(run, shards) for run in read_runs(folder)]
        games = sum(len(gap) for shard in lost for gap in lacking(shard, shards))
        return cls(folder, shards, catalog, runs, edition, lost, games)

    @property
    def loss(self) -> str | None:
        """A warning about games whose files have disappeared, or None if there are none."""
        return missing_games_warning(self.folder, self.lost_games) if self.lost else None

    def by_pairing(self) -> dict[tuple[Rules, Strategy], list[Shard]]:
        """Group the shards by rule set and strategy. Each list is sorted by seed."""
        rule_sets, strategies = self.catalog.rules_by_key, self.catalog.strategies_by_key
        groups: dict[tuple[str, str], list[Shard]] = {}
        for shard in sorted(self.shards, key=lambda shard: shard.first_seed):
            groups.setdefault((shard.rules_key, shard.strategy_key), []).append(shard)
        return {(rule_sets[r], strategies[s]): shards for (r, s), shards in groups.items()}

    def files(self, table: str) -> list[str]:
        if table == "postmortems":
            return list(map(str, postmortem_files(self.folder)))
        files = (shard.file(self.folder, table) for shard in self.shards if table in shard.sizes)
        return list(files if table == "games" else filter(is_there, files))

    def near(self, deals: Iterable[tuple[Rules, range]]) -> "Snapshot":
        """Return a copy with only the shards that hold these deals, so queries open fewer files."""
        wanted: dict[str | None, set[range]] = {}
        for rules, seeds in deals:
            wanted.setdefault(self.catalog.rule_sets.get(rules), set()).add(seeds)
        kept = [s for s in self.shards if any(map(s.overlaps, wanted.get(s.rules_key, ())))]
        return replace(self, shards=kept)


def _as_of(run: Run, shards: list[Shard]) -> Run:
    if run.status != "running":
        return run
    return replace(run.tallied(shards), status="crashed" if run.has_died() else "running")


def store_revision(folder: Folder) -> object:
    """A value that changes whenever a snapshot would, for caches to key on."""
    # A folder's time changes when a file enters or leaves it. Staging counts too, since a shard's
    # files leave it after the manifest has listed them.
    watched = [folder.manifest, folder.staging, folder.runs, *folder.root.glob("games/*/*")]
    stats = []
    for path in watched:
        with suppress(OSError):
            stats.append((path.stat().st_mtime_ns, path.stat().st_size))
    latest = read_runs(folder, latest=1)
    return stats, [run.status == "running" and run.has_died() for run in latest]
