"""Setting faulty files aside, and making them again."""

from collections.abc import Sequence

from pipeline._store import Shard, Writer, lacking, listed_shards, replace_lost
from pipeline._tasks.upkeep.checking import Fault
from pipeline._tasks.upkeep.rebuilding import rebuild_move_rows
from pipeline._workers import Job, Pool, compile_jobs
from sim import Rules, Strategy
from sim._strategies import BUILT_INS


def repair_store(writer: Writer, faults: Sequence[Fault], pool: Pool) -> list[str]:
    """Returns a note on each thing that could not be restored, with the command to restore it."""
    folder, catalog = writer.folder, writer.before.catalog
    rule_sets, strategies = catalog.rules_by_key, catalog.strategies_by_key
    stored = [(f.table, f.shard) for f in faults if f.shard and f.shard in writer.before.shards]
    damaged = [shard for table, shard in stored if table == "games"]
    rows_only = [shard for table, shard in stored if table == "moves" and shard not in damaged]
    gone = [*writer.before.lost, *damaged]
    replace_lost(folder, gone)  # so that they are still known if this is cut short
    for shard in damaged:
        for path in shard.paths(folder):
            writer.set_aside(path)
    for fault in faults:
        if fault.table == "postmortems" or fault.shard in rows_only:
            writer.set_aside(fault.path)
    writer.exchange(damaged, [])
    rebuild_move_rows(writer, rows_only, pool, lambda games: None)

    notes = ["A file of post-mortems was set aside. Run thieves postmortem to examine those again."]
    notes *= any(fault.table == "postmortems" for fault in faults)
    jobs, players = [], []
    for blank in _blanks(gone, listed_shards(folder)):
        rules, strategy = rule_sets[blank.rules_key], strategies[blank.strategy_key]
        if _can_play(strategy):
            players.append(strategy)
            arguments = rules, strategy, blank, folder.staging
            jobs.append(
                Job(
                    f"playing {rules} again",
                    "pipeline._tasks.running.shard_jobs:play_shard",
                    arguments,
                )
            )
        else:
            notes.append(_how_to_replace(writer, rules, strategy, blank))
    list(pool.results(compile_jobs(players)))
    for shard, _ in pool.results(jobs):
        writer.add(shard)
    replace_lost(folder, [])
    folder.next_edition()
    return notes


def _blanks(gone: Sequence[Shard], stored: Sequence[Shard]) -> list[Shard]:
    """Empty shards to fill, for the lost games that no run has stored again in the meantime."""
    blanks: list[Shard] = []
    for old in gone:
        keys = old.rules_key, old.strategy_key
        for seeds in lacking(old, [*stored, *blanks]):
            blanks.append(Shard(*keys, seeds.start, len(seeds), old.run, keeps=old.keeps))
    return blanks


def _can_play(strategy: Strategy) -> bool:
    current = BUILT_INS.get(strategy.name)
    return not strategy.origin and current is not None and current.version == strategy.version


def _how_to_replace(writer: Writer, rules: Rules, strategy: Strategy, shard: Shard) -> str:
    lost = f"Seeds {shard.seeds[0]} to {shard.seeds[-1]} of {rules} by {strategy} are gone."
    if not strategy.origin:
        return f"{lost} That version can no longer play."
    pairing = "--rules", rules.label, "--strategy", strategy.label
    seeds = "--first-seed", str(shard.first_seed), "--deals", str(shard.games)
    command = writer.folder.command("run", *pairing, *seeds)
    return f"{lost} With the strategy as it was then, run: {command}"
