"""Setting faulty files aside, and making them again. Opening the writer has mended the records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline._store import (
    EVERY_GAME,
    LOST,
    OVERLAPPING,
    TABLES,
    UNIDENTIFIED,
    UNLISTED,
    Coverage,
    Fault,
    Folder,
    Snapshot,
    Writer,
    by_keys,
    combined,
    described,
    index_content,
)
from pipeline._study import Request
from pipeline._tasks.running.plan import shards_of
from pipeline._tasks.running.play_jobs import play_job
from pipeline._tasks.upkeep.rebuilding import rebuild_move_rows
from pipeline._workers import Pool, compile_jobs
from sim import Rules, Strategy
from sim._strategies import BUILT_INS


def repair_store(writer: Writer, faults: Sequence[Fault], pool: Pool) -> list[str]:
    """Returns a note on each thing that could not be restored, with the command to restore it."""
    set_damage_aside(writer, [*faults, *writer.before.faults], pool)
    _clear_spare_files(writer)
    notes = [*_play_missing_games(writer, pool), *_unidentified(writer.before)]
    if any(fault.table == "postmortems" for fault in faults):
        notes += [
            "Some post-mortems were set aside. Run thieves postmortem to examine those again."
        ]
    if writer.refresh().lost:
        notes.append(
            f"To stop the warnings about the missing games, delete {writer.folder.given / LOST}."
        )
    writer.folder.next_edition()
    return notes


def set_damage_aside(writer: Writer, faults: Sequence[Fault], pool: Pool) -> None:
    """Damaged move rows are rebuilt. Damaged games are listed as lost, until they are played."""
    stored = {name: shard for shard in writer.before.shards for name in shard.names()}
    names = {fault.name for fault in faults if fault.problem not in (UNLISTED, OVERLAPPING)}
    for name in names:
        if name in stored or name.startswith("postmortems/"):
            writer.set_aside(name)
        if name in stored and name.startswith("games/"):  # its move rows would belong to no game
            writer.set_aside(stored[name].name("moves"))
    writer.folder.next_edition()
    lacking = [s for s in writer.refresh().shards if s.name("moves") in names & set(s.names())]
    rebuild_move_rows(writer, lacking, pool, lambda games: None)
    writer.refresh()


def _clear_spare_files(writer: Writer) -> None:
    """Set aside the files that are no part of the store, keeping any games that only they have."""
    folder, before = writer.folder, writer.before
    coverage, lost = Coverage(before.shards), list(before.lost)
    for name, problem, named in before.faults:
        if problem in ("missing", UNIDENTIFIED):
            continue
        if named and (needed := coverage.lacking(named)):
            if not set(named.keys) <= set(before.catalog.definitions):
                continue
            if whole := described(folder, named):
                for blank in map(whole.blank, needed):
                    writer.add(
                        combined(folder, [whole], blank, before.catalog.identity(blank.keys))
                    )
                    coverage.add(blank)
            else:
                last_run = max((run.run for run in before.runs), default=1)
                keeps = EVERY_GAME * folder.has(named.name("moves"))
                lost.append(replace(named, run=last_run, keeps=keeps))
                folder.write(LOST, index_content(lost))
        for spare in map(named.name, TABLES) if named else [name]:
            writer.set_aside(spare)
    writer.refresh()


def _play_missing_games(writer: Writer, pool: Pool) -> list[str]:
    folder, before, catalog = writer.folder, writer.before, writer.catalog
    rule_sets, strategies = catalog.rules_by_key, catalog.strategies_by_key
    coverage, jobs, players, notes = Coverage(before.shards), [], [], []
    for lost in before.lost:
        writer.set_aside(lost.name("moves"))
        rules, strategy = rule_sets.get(lost.rules_key), strategies.get(lost.strategy_key)
        if rules is None or strategy is None:
            notes.append(
                f"{lost.name('games')} is missing, and so is the record of which rule set and "
                "strategy it was for."
            )
            continue
        for seeds in coverage.lacking(lost):
            coverage.add(lost.blank(seeds))
            if not _can_play(strategy):
                notes.append(_how_to_replace(folder, rules, strategy, seeds))
                continue
            players.append(strategy)
            for piece in shards_of([Request(rules, strategy, seeds)]):
                blank = lost.blank(piece.seeds)
                jobs.append(play_job(rules, strategy, blank, catalog, folder.staging))
    list(pool.results(compile_jobs(players)))
    for files in pool.results(jobs):
        writer.add(files)
    return notes


def _can_play(strategy: Strategy) -> bool:
    current = BUILT_INS.get(strategy.name)
    return not strategy.origin and current is not None and current.version == strategy.version


def _how_to_replace(folder: Folder, rules: Rules, strategy: Strategy, seeds: range) -> str:
    lost = f"Seeds {seeds[0]} to {seeds[-1]} of {rules} by {strategy} are gone."
    if not strategy.origin:
        return f"{lost} That version can no longer play. If you have a backup, sync from it."
    pairing = "--rules", rules.label, "--strategy", strategy.label
    deals = "--first-seed", str(seeds.start), "--deals", str(len(seeds))
    return (
        f"{lost} With the strategy as it was then, run: {folder.command('run', *pairing, *deals)}"
    )


def _unidentified(snapshot: Snapshot) -> Iterator[str]:
    for rules_key, strategy_key in by_keys(snapshot.left_out):
        yield (
            "There is no record of which rule set and strategy played the games in "
            f"games/rules_key={rules_key}/strategy_key={strategy_key}. Run that rule set and "
            "strategy again, for one deal, and they will be recognised."
        )
