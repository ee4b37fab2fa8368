"""Finding what is damaged or missing in a store. It takes no lock, and writes nothing."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pipeline._errors import StoreError
from pipeline._store import ADDED_COLUMNS, SCHEMAS, Folder, Shard, Snapshot, read_games, unpack_line
from pipeline._tasks.progress import Reporter
from sim import InputError, Rules
from sim._codes import move_from_code


class Fault(NamedTuple):
    path: Path
    table: str
    problem: str
    shard: Shard | None = None


class Findings(NamedTuple):
    files: int
    replayed: int
    faults: list[Fault]


def check_store(folder: Folder, sample: int, reporter: Reporter) -> Findings:
    """Verify every file's checksum, and replay `sample` random games move by move."""
    while True:
        snapshot = Snapshot.take(folder)
        shards = snapshot.shards
        postmortems = list(map(Path, snapshot.files("postmortems")))
        faults: list[Fault] = []
        with reporter.counting(f"Checking {folder}.", len(shards), unit="shards") as advance:
            for shard in shards:
                faults += _file_faults(folder, shard)
                advance(1)
        faults += (Fault(s.path(folder, "games"), "games", "missing", s) for s in snapshot.lost)
        faults += filter(None, map(_postmortem_fault, postmortems))
        broken = {fault.path for fault in faults}
        sound = [shard for shard in shards if shard.path(folder, "games") not in broken]
        picks = Counter(random.choices(range(len(sound)), k=sample if sound else 0))
        rule_sets = snapshot.catalog.rules_by_key
        replayed = 0
        for index, count in picks.items():
            shard = sound[index]
            rows = random.sample(range(shard.games), min(count, shard.games))
            replayed += len(rows)
            if problem := _replay_problem(folder, rule_sets[shard.rules_key], shard, rows):
                faults.append(Fault(shard.path(folder, "games"), "games", problem, shard))
        if not faults or folder.edition() == snapshot.edition:  # else a prune moved files meanwhile
            files = (
                sum(len(shard.sizes) for shard in shards) + len(snapshot.lost) + len(postmortems)
            )
            return Findings(files, replayed, faults)


def _file_faults(folder: Folder, shard: Shard) -> Iterator[Fault]:
    for table in shard.sizes:
        path = shard.path(folder, table)
        try:
            problem = None if shard.is_sound(folder, table) else "damaged"
        except OSError as error:
            problem = "missing" if isinstance(error, FileNotFoundError) else "unreadable"
        if problem:
            yield Fault(path, table, problem, shard)


def _postmortem_fault(path: Path) -> Fault | None:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            rows = file.read()
        absent = set(ADDED_COLUMNS["postmortems"]) - set(rows.column_names)
        rows.cast(pa.schema(field for field in SCHEMAS["postmortems"] if field.name not in absent))
    except (OSError, ValueError, pa.ArrowException):
        return Fault(path, "postmortems", "damaged")
    return None


def _replay_problem(folder: Folder, rules: Rules, shard: Shard, rows: list[int]) -> str | None:
    from sim import Position  # imported late, because loading Numba is slow

    try:
        games = read_games(folder, shard, ["seed", "won", "home", "moves", "line"])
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
    totals = [pc.sum(games[name]).as_py() for name in ("won", "home", "moves")]
    return None if totals == [shard.wins, shard.home, shard.moves] else "listed with other totals"
