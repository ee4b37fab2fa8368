"""Setting faulty files aside, and making them again."""

from collections.abc import Sequence

from pipeline._run.jobs import Job, Pool, compile_jobs
from pipeline._store.labels import runnable
from pipeline._store.manifest import Shard
from pipeline._store.writer import Writer
from pipeline._upkeep.checking import Fault
from pipeline._upkeep.rebuilding import rebuild
from sim import Rules, Strategy
from sim._built_ins import BUILT_INS


def repair(writer: Writer, faults: Sequence[Fault], pool: Pool) -> list[str]:
    """Returns a note on each thing that is still gone, with the command to bring it back."""
    folder, catalog = writer.folder, writer.before.catalog
    rule_sets = {key: rules for rules, key in catalog.rule_sets.items()}
    strategies = {key: strategy for strategy, key in catalog.strategies.items()}
    listed = [*writer.before.shards, *writer.lost]
    shards = {
        table: [f.shard for f in faults if f.table == table and f.shard and f.shard in listed]
        for table in ("games", "moves")
    }
    rows_only = [shard for shard in shards["moves"] if shard not in shards["games"]]
    for shard in shards["games"]:
        for path in shard.paths(folder):
            writer.set_aside(path)
    for fault in faults:
        if fault.table == "postmortems" or fault.shard in rows_only:
            writer.set_aside(fault.path)
    writer.exchange(shards["games"], [])
    rebuild(writer, rows_only, pool, lambda games: None)

    notes = ["A file of post-mortems was set aside. Run thieves postmortem to examine those again."]
    notes *= any(fault.table == "postmortems" for fault in faults)
    jobs, players = [], []
    for shard in shards["games"]:
        rules, strategy = rule_sets[shard.rules_key], strategies[shard.strategy_key]
        if _can_play(strategy):
            players.append(strategy)
            keys = shard.rules_key, shard.strategy_key
            blank = Shard(*keys, shard.first_seed, shard.games, shard.run, keeps=shard.keeps)
            arguments = rules, strategy, blank, folder.staging
            jobs.append(Job(f"playing {rules} again", "pipeline._run.shard:play_shard", arguments))
        else:
            notes.append(_how_to_replace(writer, rules, strategy, shard))
    list(pool.results(compile_jobs(players)))
    for shard, _ in pool.results(jobs):
        writer.add(shard)
    folder.next_edition()
    return notes


def _can_play(strategy: Strategy) -> bool:
    current = BUILT_INS.get(strategy.name)
    return not strategy.origin and current is not None and current.version == strategy.version


def _how_to_replace(writer: Writer, rules: Rules, strategy: Strategy, shard: Shard) -> str:
    lost = f"Seeds {shard.seeds[0]} to {shard.seeds[-1]} of {rules} by {strategy} were set aside."
    if not strategy.origin:
        return f"{lost} That version can no longer play."
    pairing = "--rules", rules.label, "--strategy", runnable(strategy.label)
    seeds = "--first-seed", str(shard.first_seed), "--deals", str(shard.games)
    return f"{lost} Beside its file, run: {writer.folder.command('run', *pairing, *seeds)}"
