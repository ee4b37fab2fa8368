"""Finding what is damaged or missing in a store. It takes no lock, and notes what it finds."""

import random
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from pipeline.errors import StoreError
from pipeline.store.damage import UNLISTED, Fault, check_file, note_faults
from pipeline.store.manifest import Snapshot, without_retired
from pipeline.store.places import Place
from pipeline.store.rebuilding import spare_names
from pipeline.store.shard_files import read_rows, with_totals
from pipeline.store.shards import Shard
from pipeline.tasks.progress import Reporter
from pipeline.tasks.recorded_games import recorded_games
from sim import InputError, Strategy

#: Each timed run checks one of this many shares of the store, in turn.
NIGHTS_TO_CHECK_ALL = 30


class Findings(NamedTuple):
    files: int
    replayed: int
    faults: list[Fault]


def check_store(place: Place, sample: int, reporter: Reporter) -> Findings:
    """Verify each checksum, replay `sample` games, and test the proofs against the wins."""
    snapshot = Snapshot.take_any(place)
    with reporter.counting(f"Checking {place}.", len(snapshot.entries), unit="shards") as advance:
        faults = check_shards(place, snapshot.entries, lambda: advance(1)) + spare_files(place)
    faulty = {name for name, _ in (*faults, *snapshot.unusable)}
    sound = [shard for shard in snapshot.of_kind("games") if shard.name not in faulty]
    picks, replayed = Counter(random.choices(range(len(sound)), k=sample if sound else 0)), 0
    for index, count in picks.items():
        rows = random.sample(range(sound[index].games), min(count, sound[index].games))
        replayed += len(rows)
        with suppress(StoreError):  # a prune has just replaced it
            if problem := _replay_problem(snapshot, sound[index], rows):
                faults.append(Fault(sound[index].name, problem))
    note_faults(place, faults)
    found = dict([*faults_after_checking_proofs(snapshot), *faults])
    files = {*found, *(name for shard in snapshot.entries for name in shard.names)}
    return Findings(len(files), replayed, [Fault(*fault) for fault in found.items()])


def check_shards(
    place: Place, shards: Iterable[Shard], advance: Callable[[], None] = lambda: None
) -> list[Fault]:
    faults: list[Fault] = []
    for shard in shards:
        faults += filter(None, (check_file(place, file) for file in shard.files.values()))
        advance()
    note_faults(place, faults := without_retired(place, faults))
    return faults


def spare_files(place: Place) -> list[Fault]:
    return [Fault(name, UNLISTED) for name in spare_names(place)]


def due_for_checking(snapshot: Snapshot) -> list[Shard]:
    """All the imported games, since they cannot be played again, and the next share of the rest."""
    checks = [run for run in snapshot.runs if run.files_checked is not None and not run.copied]
    turn = len(checks) % NIGHTS_TO_CHECK_ALL
    return [
        shard
        for shard in snapshot.entries
        if shard.imported
        or zlib.crc32(repr((shard.keys, shard.first_seed)).encode()) % NIGHTS_TO_CHECK_ALL == turn
    ]


def faults_after_checking_proofs(snapshot: Snapshot) -> list[Fault]:
    """The known faults, after a search for a stored win of a deal that is proved unwinnable."""
    has_verdicts = snapshot.of_kind("postmortems", imported=False) or any(
        isinstance(source, Strategy) and source.gives_verdicts for _, source in snapshot.by_pairing
    )
    if has_verdicts and not snapshot.unusable:
        from pipeline.store.views import FALSE_PROOF, viewing  # late: DuckDB is slow to load

        try:
            with viewing(snapshot) as connection:
                connection.execute("select max(verdict) from verdicts").fetchall()
        except StoreError as error:
            if FALSE_PROOF in str(error):  # which has been noted, if the store can be written to
                return snapshot.known_faults() or [Fault("verdicts", FALSE_PROOF)]
    return snapshot.known_faults()


def _replay_problem(snapshot: Snapshot, shard: Shard, rows: list[int]) -> str | None:

    rules, games = (
        snapshot.catalog.pairing(shard.keys)[0],
        read_rows(snapshot.place, shard, "games"),
    )
    for row in (games.slice(number, 1) for number in rows):
        [stored] = row.select([shard.game_column, "won", "home", "moves"]).to_pylist()
        which = f"{shard.game_column} {stored.pop(shard.game_column)}"
        try:
            [game] = recorded_games(rules, row)
        except (InputError, ValueError, LookupError):
            return f"wrong, because {which} has an illegal move"
        end = game.start._after(game.line.tolist())
        if stored != {"won": end.won, "home": end.home, "moves": len(game.line)}:
            return f"wrong, because {which} does not replay to its result"
    counted = with_totals(shard, games)
    agree = (counted.wins, counted.home, counted.moves) == (shard.wins, shard.home, shard.moves)
    return None if agree else "listed with other totals than it has"
