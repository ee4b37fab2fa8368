"""Finding what is damaged or missing in a store. It takes no lock, and writes nothing."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline._errors import StoreError
from pipeline._store import (
    Fault,
    Folder,
    Shard,
    Snapshot,
    read_postmortems,
    read_rows,
    sound_content,
    unpack_line,
    with_totals,
)
from pipeline._tasks.progress import Reporter
from sim import InputError, Rules
from sim._codes import move_from_code


class Findings(NamedTuple):
    files: int
    replayed: int
    faults: list[Fault]


def check_store(folder: Folder, sample: int, reporter: Reporter) -> Findings:
    """Compare the records with the files, verify each checksum, and replay `sample` games."""
    while True:
        snapshot = Snapshot.take(folder)
        shards, postmortems = snapshot.shards, snapshot.names("postmortems")
        faults = {fault.name: fault for fault in snapshot.faults}
        with reporter.counting(f"Checking {folder}.", len(shards), unit="shards") as advance:
            for shard in shards:
                faults |= {fault.name: fault for fault in damaged_shard_files(folder, [shard])}
                advance(1)
        faults |= {fault.name: fault for fault in damaged_postmortems(folder, postmortems)}
        sound = [shard for shard in shards if shard.name("games") not in faults]
        picks = Counter(random.choices(range(len(sound)), k=sample if sound else 0))
        rule_sets = snapshot.catalog.rules_by_key
        replayed = 0
        for index, count in picks.items():
            shard = sound[index]
            rows = random.sample(range(shard.games), min(count, shard.games))
            replayed += len(rows)
            if problem := _replay_problem(folder, rule_sets[shard.rules_key], shard, rows):
                faults[shard.name("games")] = Fault(shard.name("games"), problem, shard)
        if not faults or folder.edition() == snapshot.edition:  # else a prune moved files meanwhile
            files = {*faults, *postmortems, *(name for shard in shards for name in shard.names())}
            return Findings(len(files), replayed, list(faults.values()))


def damaged_shard_files(folder: Folder, shards: Iterable[Shard]) -> Iterator[Fault]:
    for shard in shards:
        for table in shard.sizes:
            if sound_content(folder, shard, table) is None:
                yield Fault(shard.name(table), _problem(folder, shard.name(table)), shard)


def _problem(folder: Folder, name: str) -> str:
    try:
        return "missing" if folder.read(name) is None else "damaged"
    except OSError:
        return "unreadable"


def damaged_postmortems(folder: Folder, names: Iterable[str]) -> Iterator[Fault]:
    return (Fault(name, "damaged") for name in names if read_postmortems(folder, name) is None)


def _replay_problem(folder: Folder, rules: Rules, shard: Shard, rows: list[int]) -> str | None:
    from sim import Position  # imported late, because loading Numba is slow

    try:
        games = read_rows(folder, shard, "games", ["seed", "run", "won", "home", "moves", "line"])
    except StoreError:
        return "missing"
    for game in games.take(rows).to_pylist():
        position, line = Position.deal(rules, game["seed"]), unpack_line(game["line"])
        try:
            for code in line:
                position = position.play(move_from_code(code))
        except (InputError, LookupError):
            return f"seed {game['seed']} has an illegal move"
        if (position.won, position.home, len(line)) != (game["won"], game["home"], game["moves"]):
            return f"seed {game['seed']} does not replay to its result"
    counted = with_totals(shard, games)
    agree = (counted.wins, counted.home, counted.moves) == (shard.wins, shard.home, shard.moves)
    return None if agree else "listed with other totals"
