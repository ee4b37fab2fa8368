import itertools
import os
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

import sim
from pipeline import StoreError, causes, connect
from pipeline.store.guarded_queries import run_guarded
from pipeline.store.places import Folder
from tests.commands import running, thieves
from tests.stores import FORMAT_1, FORMAT_2

RERUN = ["run", "--rules=robie", "--strategy=tips", "--deals=200"]
OTHERS = ["dashboard", "status", "prune --older-than=0", "verify --repair", "report"]


def counts():
    query = "select count(*), count(distinct seed), (select count(distinct seed) from moves)"
    return connect().execute(f"{query} from games").fetchone()


def test_a_folder_is_synced_after_each_rename_into_it(monkeypatch):
    events, fsync, rename = [], os.fsync, Path.replace
    monkeypatch.setattr(
        os, "fsync", lambda file: events.append(os.fstat(file).st_ino) or fsync(file)
    )
    monkeypatch.setattr(Path, "replace", lambda old, new: events.append(new) or rename(old, new))
    thieves(*RERUN)
    renames = [(a, b) for a, b in itertools.pairwise([*events, None]) if isinstance(a, Path)]
    assert len(renames) > 5
    assert [(path, after) for path, after in renames if path.parent.stat().st_ino != after] == []


@pytest.fixture
def copy(store, tmp_path):
    return shutil.copytree(store, tmp_path / "data")


def test_a_connection_keeps_its_moment(copy):
    before = connect()
    thieves(*RERUN, "--deals=300")
    assert before.execute("select count(*) from games").fetchone() == (1200,)
    assert counts()[0] == 1300


@pytest.mark.parametrize("damage", [lambda content: content[:-100], lambda content: b""])
def test_a_damaged_file_is_named_and_its_cure_works(copy, damage):
    [path] = copy.glob("games/rules_key=robie*/strategy_key=tips*/*")
    path.write_bytes(damage(path.read_bytes()))
    for command in (["sql", "from games"], ["replay", "3", "--rules=robie", "--strategy=tips"]):
        assert (
            f"{path.name} is damaged. To repair the store: thieves verify --repair"
            in thieves(*command, code=1).err
        )
    with pytest.raises(StoreError, match="verify --repair"):
        causes(connect())
    thieves("verify", "--repair", "--sample=0")
    assert counts() == (1200, 200, 200)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("data/thesis.txt", "mine", "holds other files such as 'thesis.txt'"),
        ("data/store.json", '{"format": 4}', "has format 4"),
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


@pytest.mark.parametrize("address", ["s3://bucket/x", "https://example.org/data", " GS://bucket"])
def test_an_address_is_refused_as_a_store_and_pointed_to_sync(address, tmp_path, monkeypatch):
    for command in (RERUN, ["sql", "from games"], *map(str.split, OTHERS)):
        assert "thieves sync SOURCE TARGET" in thieves(*command, data=address, code=2).err
    monkeypatch.setenv("THIEVES_DATA", address)
    thieves(*RERUN, code=2)
    assert not list(tmp_path.iterdir())


def test_a_store_may_have_any_characters_in_its_path(store):
    data = shutil.copytree(store, Path("br[x]/it's *"))
    assert run_guarded(Folder(data), "select count(*) from games").rows == [[1200]]
    assert thieves("sql", "select count(*) as n from games", "--format=json", data=data).json == [
        {"n": 1200}
    ]


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo", "America/Los_Angeles"])
def test_the_age_of_a_run_is_right_in_any_time_zone(zone):
    thieves(*RERUN)
    ages = "select epoch(now() - started_at), epoch(now() - finished_at) from runs"
    since_start, since_end = connect().execute(f"set TimeZone = '{zone}'; {ages}").fetchone()
    assert 0 <= since_end <= since_start < 1800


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
    shutil.copytree(FORMAT_1, "data")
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


def test_a_store_of_format_2_opens_whole_and_stays_whole_when_it_is_converted():
    """Every release must pass this, with the fixture as it is. The figures are those of 0.2.0."""
    shutil.copytree(FORMAT_2, "data")
    queries = (
        "select rules, strategy, seed, won, ending, moves, home, cause from games",
        "select rules, strategy, seed, ply, move, kind, home from sampled_moves",
        "select seed, last_winnable_ply, first_lost_ply, saving_move from postmortems",
        "select rules, seed, verdict from verdicts",
        "select name, id, player, seed, won, ending, undos, peeked, cause from imported_games",
        "select name, id, ply, move, kind, home from imported_moves",
        "select id, last_winnable_ply, first_lost_ply, saving_move from imported_postmortems",
        "select run, status, games_played from runs",
    )
    for command in (["verify"], ["verify", "--repair"], ["prune", "--rewrite", "--wait=0"]):
        thieves(*command)
        answers = [connect().sql(f"{query} order by all").fetchall() for query in queries]
        assert [len(rows) for rows in answers] == [60, 3956, 3, 9, 9, 885, 2, 5]
        assert zlib.crc32(re.sub(r"@[123]\b", "", repr(answers)).encode()) == 3747396597


def test_a_new_rule_option_changes_no_key_and_orphans_nothing(tmp_path):
    def later_release(*arguments):
        command = [sys.executable, "-m", "pipeline", *arguments, f"--data={tmp_path / 'data'}"]
        return subprocess.run(command, cwd="later", capture_output=True, text=True, check=True)

    for package in ("sim", "pipeline"):
        shutil.copytree(Path(sim.__file__).parents[1] / package, Path("later", package))
    with Path("later/sim/families/thieves/options.py").open("a") as options:
        options.write('OPTIONS["jokers"] = number_option(0, 0, 2, "jokers", "", "")')
    shutil.copytree(FORMAT_2, "data")
    counts = "select sum(jokers), (select count(*) from imported_games) from rule_sets"
    assert later_release("sql", counts, "--format=csv").stdout.split()[-1] == "0,9"
    assert "none faulty" in later_release("verify", "--sample=0").stdout
    keys = (
        "from pipeline.store.catalog import Catalog; from sim import Rules, Strategy;"
        "print(Catalog().add(Rules(), Strategy.parse('greedy'))[0])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", keys], cwd="later", text=True)
        == "forty-thieves-ebbdca4bdc65\n"
    )
