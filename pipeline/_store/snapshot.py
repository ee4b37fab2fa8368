"""What a store in a folder holds at one moment. Taking it needs no lock and writes nothing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from pipeline._store.folder import Folder
from pipeline._store.place import CATALOG, INDEX, STAGING, TABLES
from pipeline._store.postmortems import postmortem_files
from pipeline._store.runs import Run, read_run, run_numbers
from pipeline._store.shards import Coverage, Shard, by_keys
from pipeline._store.survey import Survey, survey_store
from sim import Rules, Strategy


@dataclass(kw_only=True)
class Snapshot(Survey):
    folder: Folder

    @classmethod
    def take(cls, folder: Folder) -> "Snapshot":
        return cls(folder=folder, **vars(survey_store(folder)))

    def last_runs(self, count: int) -> list[Run]:
        """The latest runs, oldest first. Copied runs count only in a store that has no others."""
        own = [run for run in self.runs if not run.copied]
        return (own or sorted(self.runs, key=lambda run: run.started))[-count:]

    @property
    def lost_games(self) -> int:
        """How many games the store has had, or has files of, that no query sees."""
        if not (self.lost or self.left_out):
            return 0
        coverage, games = Coverage(self.shards), 0
        for shard in (*self.lost, *self.left_out):
            for seeds in coverage.lacking(shard):
                coverage.add(shard.blank(seeds))
                games += len(seeds)
        return games

    @property
    def warning(self) -> str | None:
        """What a reader should know about the store's faults, if it has any."""
        if not self.faults:
            return None
        repair = self.folder.command("verify", "--repair")
        if games := self.lost_games:
            return (
                f"{games:,} games are left out, because their files in {self.folder} are missing "
                f"or cannot be used. To get them back: {repair}"
            )
        gone = (f.shard for f in self.faults if (f.table, f.problem) == ("moves", "missing"))
        if games := sum(shard.kept_games for shard in gone if shard):
            return (
                f"The move rows of {games:,} games are left out, because their files have gone "
                f"from {self.folder}. To get them back: {repair}"
            )
        name, problem, _ = self.faults[0]
        return (
            f"{self.folder} has a fault ({name}: {problem}), but every game is counted once. "
            f"To repair it: {repair}"
        )

    def by_pairing(self) -> dict[tuple[Rules, Strategy], list[Shard]]:
        """Group the shards by rule set and strategy. Each list is sorted by seed."""
        rule_sets, strategies = self.catalog.rules_by_key, self.catalog.strategies_by_key
        groups = by_keys(self.shards).items()
        return {(rule_sets[r], strategies[s]): shards for (r, s), shards in groups}

    def names(self, table: str) -> list[str]:
        """The files of a table, as paths within the store."""
        if table == "postmortems":
            known = set(self.catalog.definitions)
            groups = postmortem_files(self.folder).items()
            return [name for keys, names in groups if known.issuperset(keys) for name in names]
        gone = {fault.name for fault in self.faults if fault.problem == "missing"}
        names = (shard.name(table) for shard in self.shards if table in shard.sizes)
        return [name for name in names if name not in gone]

    def near(self, deals: Iterable[tuple[Rules, range]]) -> "Snapshot":
        """Return a copy with only the shards that hold these deals, so queries open fewer files."""
        wanted: dict[str | None, set[range]] = {}
        for rules, seeds in deals:
            wanted.setdefault(self.catalog.rule_sets.get(rules), set()).add(seeds)
        kept = [s for s in self.shards if any(map(s.overlaps, wanted.get(s.rules_key, ())))]
        return replace(self, shards=kept)


def store_revision(folder: Folder) -> object:
    """A value that changes whenever a snapshot would, for caches to key on."""
    # A folder's time changes when a file enters or leaves it. Staging counts too, since a shard's
    # files leave it after the index has listed them.
    watched = [folder.root / name for name in (INDEX, CATALOG, STAGING, "runs")]
    watched += (path for table in TABLES for path in folder.root.glob(f"{table}/*/*"))
    watched += [folder.root / "imported", *folder.root.glob("imported/*/*")]
    stats = []
    for path in watched:
        with suppress(OSError):
            stats.append((path.stat().st_mtime_ns, path.stat().st_size))
    latest = filter(None, (read_run(folder, number) for number in run_numbers(folder)[-1:]))
    return stats, [run.status == "running" and run.has_died() for run in latest]
