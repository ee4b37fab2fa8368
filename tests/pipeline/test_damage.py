"""Whatever happens to a store, a query gives the right answer or fails, and no game is lost."""

import os
import random
import shutil
from pathlib import Path
from unittest import mock

import pytest

from pipeline import StoreError, connect, status, sync, verify
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.store.views import explaining_damage
from pipeline.tasks.upkeep.checking import check_shards, spare_files
from tests.commands import thieves
from tests.stores import FORMAT_1, FORMAT_2, SMALL, files, flip_a_bit, import_sample

QUERIES = {
    "games": "select * exclude run from games",
    "moves": "from sampled_moves",
    "postmortems": "select * exclude run from postmortems",
    "verdicts": "select * exclude positions from verdicts",
    "imported_games": "from imported_games",
    "imported_moves": "from imported_moves",
    "imported_postmortems": "from imported_postmortems",
    "totals": "select rules, strategy, sum(games), sum(wins) from _store.shards group by all",
}
GREEDY = f"--rules={SMALL}", "--strategy=greedy"
MINE = "def choose(view, moves):\n    return moves[0] if view.ply < 9 else None"


def answers(data="data"):
    """By query, the hashes of its rows. A query that fails with our message is left out."""
    found = {}
    try:
        with explaining_damage():
            connection = connect(data)
    except StoreError:
        return found
    for name, query in QUERIES.items():
        try:
            with explaining_damage():
                [(hashes,)] = connection.execute(
                    f"select list(hash(t)) from ({query}) t"
                ).fetchall()
            found[name] = sorted(hashes or [])
        except StoreError as error:
            assert "verify --repair" in str(error)  # noqa: PT017
    return found


def listed(data):
    """Two sound stores that list the same files with the same counts give the same answers."""
    snapshot = Snapshot.take(Folder(data))
    return snapshot.catalog.definitions, sorted(map(repr, snapshot.entries))


def is_sound():
    snapshot = Snapshot.take(folder := Folder("data"))
    return not (
        check_shards(folder, snapshot.entries) or spare_files(folder) or snapshot.known_faults()
    )


@pytest.fixture(scope="module")
def format_3(tmp_path_factory):
    """It has games that a repair can play again and games that it cannot."""
    folder = tmp_path_factory.mktemp("format-3")
    (folder / "mine.py").write_text(MINE)
    mine, data = f"--strategy={folder / 'mine.py'}", folder / "data"
    for share in ("100%", "30%"):
        thieves("run", *GREEDY, mine, "--deals=20", "--next", f"--keep-moves={share}", data=data)
    thieves("postmortem", *GREEDY, "--games=2", data=data)
    import_sample(data, SMALL)
    return data


@pytest.fixture(params=[FORMAT_1, FORMAT_2, None], ids=["format 1", "format 2", "format 3"])
def sound(request):
    return request.param or request.getfixturevalue("format_3")


def one_of_each_kind(store, rng):
    kinds = {}
    for path in sorted(path for path in store.rglob("*.*") if not path.name.startswith(".")):
        folder, *rest = path.relative_to(store).parts
        kind = folder, path.name[:5] * (folder == "imported"), "=mine" in str(rest)
        kinds.setdefault(kind, []).append(path.relative_to(store))
    return [rng.choice(paths) for paths in kinds.values()]


DAMAGE = {
    "a flipped bit": lambda path, rng: flip_a_bit(path, rng.randrange(path.stat().st_size)),
    "cut": lambda path, rng: os.truncate(path, rng.randrange(1, path.stat().st_size - 1)),
    "emptied": lambda path, _: os.truncate(path, 0),
    "deleted": lambda path, _: path.unlink(),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_each_kind_of_file_may_be_damaged_in_each_way(sound, how):
    right, rng = answers(sound), random.Random(how)
    assert list(right) == list(QUERIES)
    for name in one_of_each_kind(sound, rng):
        if sound in (FORMAT_1, FORMAT_2) and name.suffix == ".parquet":
            # Formats differ in how they list files, and these two do not list post-mortems.
            is_listed = "postmortems" not in str(name)
            if how != "a flipped bit" and not (how == "deleted" and is_listed):
                continue
        shutil.rmtree("data", ignore_errors=True)
        DAMAGE[how](shutil.copytree(sound, Path("data")) / name, rng)
        found = answers()
        assert found == {query: right[query] for query in found}, name
        if found != right:
            assert not status().ok, name
        if not verify(repair=True, sample=0, progress=False).ok:
            assert sync(sound, "data", progress=False).ok, name
        assert listed("data") == listed(sound) or answers() == right, name
        assert is_sound(), name


def crashes_of(command):
    """Run a command on `data`, and return copies of the store as each kill would have left it.

    Two kills count as one if they differ only in which files are staged or half written.
    """
    copies = {}

    def watched(operation):
        def step(*arguments, **named):
            paths = [path for path in Path("data").rglob("*") if path.is_file()]
            staged = [path for path in paths if path.parent.name == ".staging"]
            settled = {path for path in paths if path.suffix != ".new"} - {*staged}
            state = bool(staged), frozenset((path, path.read_bytes()) for path in settled)
            if state not in copies:
                copies[state] = shutil.copytree("data", Path(f"killed {len(copies)}"))
            return operation(*arguments, **named)

        return step

    operations = {name: watched(getattr(os, name)) for name in ("fsync", "replace", "unlink")}
    with mock.patch.multiple(os, **operations):
        thieves(*command)
    return list(copies.values())


def damage_two_files():
    flip_a_bit(next(Path("data/games").glob("*/*greedy*/*0-20-*")))
    next(Path("data/moves").glob("*/*mine*/*0-20-*")).unlink()


def start_from_format_2():
    shutil.rmtree("data")
    shutil.copytree(FORMAT_2, "data")


def drop_move_rows():
    thieves("prune", "--older-than=0", "--wait=0")


WRITERS = {
    "run": (None, ["run", *GREEDY, "--deals=50"]),
    "postmortem": (None, ["postmortem", *GREEDY, "--games=3"]),
    "import": (None, ["import", "games.csv", "--rules=robie", "--name=other"]),
    "import --remove": (None, ["import", "--name=site", "--remove"]),
    "prune": (None, ["prune", "--older-than=0", "--wait=0"]),
    "prune --rebuild": (drop_move_rows, ["prune", "--rebuild"]),
    "verify --repair": (damage_two_files, ["verify", "--repair", "--sample=0"]),
    "sync": (None, ["sync", FORMAT_1, "data"]),
    "the first writer of a released store": (start_from_format_2, ["verify", "--repair"]),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_each_writing_command_may_be_killed_at_each_file_operation(format_3, writer):
    prepare, command = WRITERS[writer]
    shutil.copytree(format_3, "data")
    Path("games.csv").write_text("id,seed,moves\nfirst,1,draw draw\n")
    if prepare:
        prepare()
    before = answers(format_3 if prepare is damage_two_files else "data")
    killed, after = crashes_of(command), answers()
    assert len(killed) > 4
    for store in killed:
        shutil.rmtree("data")
        store.rename("data")
        found = answers()
        assert len(found) == len(QUERIES) or prepare is damage_two_files, store
        for query in found.keys() - {"totals"}:
            old, new, rows = (set(each[query]) for each in (before, after, found))
            assert old & new <= rows <= old | new, (store, query)
            assert len(rows) == len(found[query])
        is_done = "--remove" in command and found == after
        thieves(*(["prune", "--wait=0"] if is_done else command))
        assert answers() == after, store
        assert is_sound(), store
        assert not list(Path("data/.staging").iterdir())


def test_no_flipped_bit_changes_a_win_rate_even_for_a_connection_that_has_read_the_file():
    thieves("run", *GREEDY, "--deals=300")
    [path], connection, rng = files("games"), connect(), random.Random(1)
    wins = "select count(*) filter (won) from games"
    right = connection.execute(wins).fetchone()
    for at in rng.sample(range(path.stat().st_size), 50):
        flip_a_bit(path, at)
        with pytest.raises(StoreError, match="is damaged"), explaining_damage():
            connection.execute(wins).fetchone()
        flip_a_bit(path, at)
        assert connection.execute(wins).fetchone() == right
    thieves("status")
