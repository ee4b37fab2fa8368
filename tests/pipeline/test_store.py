import contextlib
import os
import re
import shutil
import zlib
from pathlib import Path

import pytest

from pipeline import StoreError, causes, connect
from pipeline._store.folder import Folder
from pipeline._store.writer import open_writer
from pipeline._tasks.running.shard_jobs import play_shard
from sim import Rules, Strategy
from tests.commands import running, thieves

PAIRING = Rules(), Strategy.parse("greedy")
RERUN = ["run", "--rules=robie", "--strategy=tips", "--deals=200"]
OTHERS = ["dashboard", "status", "prune --older-than=0", "verify --repair", "report"]


def counts():
    query = "select count(*), count(distinct seed), (select count(distinct seed) from moves)"
    return connect().execute(f"{query} from games").fetchone()


class Crash(BaseException):
    pass


@pytest.mark.parametrize("steps", range(6))
def test_a_shard_appears_whole_or_not_at_all_wherever_the_writer_dies(monkeypatch, steps):
    allowed = iter(range(steps))

    def mortal(function):
        def step(*arguments):
            if next(allowed, None) is None:
                raise Crash
            return function(*arguments)

        return step

    with open_writer(Folder()) as writer:
        writer.register([PAIRING])
        run = writer.begin(None, 10, 10, 1)
        with monkeypatch.context() as patch, contextlib.suppress(Crash):
            patch.setattr(os, "fsync", mortal(os.fsync))
            patch.setattr(Path, "replace", mortal(Path.replace))
            blank = writer.blank_shard(run, *PAIRING, range(10))
            writer.add(play_shard(*PAIRING, blank, writer.folder.staging)[0])
    assert counts() == ((10, 10, 10) if steps == 5 else (0, 0, 0))

    with open_writer(Folder()):  # which completes a shard that was already listed
        kept = 10 if steps >= 2 else 0
    assert counts() == (kept, kept, kept)
    assert len(list(Path("data").rglob("*.parquet"))) == (2 if kept else 0)
    assert not list(Path("data/.staging").iterdir())


@pytest.fixture
def copy(store, tmp_path):
    return shutil.copytree(store, tmp_path / "data")


def test_a_half_written_manifest_line_is_dropped(copy):
    with (copy / "shards.jsonl").open("a") as manifest:
        manifest.write('{"rules_key":"ro')
    assert counts() == (1200, 200, 200)
    thieves(*RERUN, "--deals=201")
    assert counts() == (1201, 201, 201)


def test_a_connection_keeps_its_moment(copy):
    before = connect()
    thieves(*RERUN, "--deals=300")
    assert before.execute("select count(*) from games").fetchone() == (1200,)
    assert counts()[0] == 1300


@pytest.mark.parametrize("damage", [lambda content: content[:-100], lambda content: b""])
def test_a_damaged_file_is_named_and_its_cure_works(copy, damage):
    [path] = copy.glob("games/rules_key=robie*/strategy_key=tips*/*")
    path.write_bytes(damage(path.read_bytes()))
    for command in (["sql", "from games"], ["replay", "3", "--rules=robie"], RERUN):
        assert (
            f"{path.name} is damaged or missing. To mend it, run: thieves verify --repair"
            in thieves(*command, code=1).err
        )
    with pytest.raises(StoreError, match="verify --repair"):
        causes(connect())
    thieves("verify", "--repair", "--sample=0")
    assert counts() == (1200, 200, 200)


@pytest.mark.parametrize("name", ["store.json", "catalog.json", "shards.jsonl", "runs/000001.json"])
def test_a_damaged_record_is_named(copy, name):
    (copy / name).write_text("[1]\n")
    assert f"{Path(name).name} is damaged" in thieves("sql", "from games", code=1).err
    assert f"{Path(name).name} is damaged" in thieves(*RERUN, code=1).err
    assert len(list(copy.rglob("*.parquet"))) == 12


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("data/thesis.txt", "mine", "holds other files such as 'thesis.txt'"),
        ("data/store.json", '{"format": 2}', "has format 2"),
        ("data", "mine", "is a file"),
    ],
)
def test_a_place_that_is_not_our_store_is_refused_untouched(tmp_path, name, content, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(content)
    before = list(tmp_path.rglob("*"))
    for command in (RERUN, ["sql", "from games"], ["replay", "1"], *map(str.split, OTHERS)):
        assert message in thieves(*command, code=2).err
    assert list(tmp_path.rglob("*")) == before


def test_a_write_that_fails_is_a_message_and_loses_nothing(copy):
    resource = pytest.importorskip("resource")

    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    with running(*RERUN, "--deals=9000", preexec_fn=small_files_only) as runner:
        errors = runner.communicate(timeout=120)[1]
    assert runner.returncode == 1
    assert "Cannot write to data: File too large. Finished games are kept" in errors
    assert not list((copy / ".staging").iterdir())
    assert counts() == (1200, 200, 200)
    assert connect().execute("select status from runs where run = 2").fetchone() == ("failed",)


def test_a_store_of_format_1_opens_whole():
    """Every release must pass this, with the fixture as it is."""
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-1", "data")
    assert "none faulty" in thieves("verify").out
    games = "select rules, strategy, seed, won, ending, moves, home, cause from games"
    moves = "select rules, strategy, seed, ply, move, kind, home from moves"
    examined = "select seed, last_winnable_ply, first_lost_ply, saving_move from postmortems"
    answers = [
        connect().sql(f"{query} order by all").fetchall() for query in (games, moves, examined)
    ]
    # A strategy's label gains its version once a later one exists.
    text = re.sub(r"@1\b", "", repr(answers))
    assert ([len(rows) for rows in answers], zlib.crc32(text.encode())) == (
        [16, 1359, 3],
        3346066597,
    )
    assert connect().sql("select run, status from runs").fetchall() == [
        (1, "finished"),
        (2, "finished"),
    ]
