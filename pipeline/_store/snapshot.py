"""What a store holds at one moment. Taking it needs no lock and writes nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline._store.catalog import Catalog
from pipeline._store.folder import Folder, reading
from pipeline._store.manifest import Shard, stored_shards
from pipeline._store.postmortems import postmortem_files
from pipeline._store.runs import Run, read_runs
from sim import Rules, Strategy


@dataclass
class Snapshot:
    folder: Folder
    shards: list[Shard]
    catalog: Catalog
    runs: list[Run]

    @classmethod
    def take(cls, folder: Folder) -> "Snapshot":
        folder.check()
        shards = stored_shards(folder)  # first: the catalog and runs are written ahead of them
        catalog = Catalog.read(folder)
        with reading(folder.catalog):
            keys = {*catalog.rule_sets.values(), *catalog.strategies.values()}
            if any({shard.rules_key, shard.strategy_key} - keys for shard in shards):
                raise KeyError
        return cls(folder, shards, catalog, [_as_of(run, shards) for run in read_runs(folder)])

    def by_pairing(self) -> dict[tuple[Rules, Strategy], list[Shard]]:
        rule_sets = {key: rules for rules, key in self.catalog.rule_sets.items()}
        strategies = {key: strategy for strategy, key in self.catalog.strategies.items()}
        pairings: dict[tuple[Rules, Strategy], list[Shard]] = {}
        for shard in self.shards:
            pairing = rule_sets[shard.rules_key], strategies[shard.strategy_key]
            pairings.setdefault(pairing, []).append(shard)
        return pairings

    def files(self, table: str) -> list[Path]:
        if table == "postmortems":
            return postmortem_files(self.folder)
        paths = (shard.path(self.folder, table) for shard in self.shards)
        return [path for path in paths if path.exists()]

    def near(self, deals: Iterable[tuple[Rules, range]]) -> "Snapshot":
        """Without the shards that hold none of these deals, so that queries need not open them."""
        wanted: dict[str | None, set[range]] = {}
        for rules, seeds in deals:
            wanted.setdefault(self.catalog.rule_sets.get(rules), set()).add(seeds)
        kept = [s for s in self.shards if any(map(s.overlaps, wanted.get(s.rules_key, ())))]
        return replace(self, shards=kept)


def _as_of(run: Run, shards: list[Shard]) -> Run:
    if run.status != "running":
        return run
    return replace(run.tallied(shards), status="crashed" if run.has_died() else "running")
