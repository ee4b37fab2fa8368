"""The Parquet files are the truth, so the store's other files can be lost and made again."""

import resource
import shutil
import warnings
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from pipeline import connect
from pipeline._tasks.running.housekeeping import NIGHTS_TO_CHECK_ALL
from sim import Rules
from tests.commands import running, thieves
from tests.stores import FORMAT_1, TINY, contents, files, flip_a_bit, runs

pytestmark = pytest.mark.filterwarnings("ignore:.*thieves verify --repair")
GREEDY = "run", f"--rules={TINY}", "--strategy=greedy"
VIEWS = (
    "from games",
    "from moves",
    "from postmortems",
    "from rule_sets",
    "from strategies",
    "select * exclude (cpu_seconds, bytes) from shards",
)
DAMAGE = {
    "last byte cut": lambda content: content[:-1],
    "cut in half": lambda content: content[: len(content) // 2],
    "last line doubled": lambda content: content + content.splitlines(keepends=True)[-1],
    "doubled": lambda content: content * 2,
    "a digit changed": lambda content: content.replace(b'"wins":', b'"wins":1'),
    "emptied": lambda content: b"",
    "deleted": None,
}
SMALL_FILES = ["store.json", "catalog.json", "shards.jsonl", "runs/000001.json"]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    (folder / "mine.py").write_text(
        "def choose(view, moves):\n    return moves[0] if view.ply < 9 else None"
    )
    mine, data = f"--strategy={folder / 'mine.py'}", folder / "data"
    for share in ("100%", "30%"):
        thieves(*GREEDY, mine, "--deals=40", "--next", f"--keep-moves={share}", data=data)
    thieves("postmortem", *GREEDY[1:], "--games=2", data=data)
    return data


@pytest.fixture
def data(sound):
    return shutil.copytree(sound, Path("data"))


def assert_sound():
    assert "none faulty" in thieves("verify", "--sample=0").out
    with warnings.catch_warnings(action="error"):
        connect()


@pytest.mark.parametrize("name", SMALL_FILES)
@pytest.mark.parametrize("released", [False, True], ids=["format 2", "format 1"])
def test_a_damaged_small_file_changes_no_answer_and_is_repaired(sound, released, name):
    source = FORMAT_1 if released else sound
    expected, original = contents(source, VIEWS), (source / name).read_bytes()
    for how, damage in DAMAGE.items():
        if how == "a digit changed" and (released or name != "shards.jsonl"):
            continue  # the index of format 1 has no checksums
        shutil.rmtree("data", ignore_errors=True)
        path = shutil.copytree(source, Path("data")) / name
        path.write_bytes(damage(original)) if damage else path.unlink()
        assert contents(views=VIEWS) == expected, how
        if how != "last byte cut" or name == "shards.jsonl":  # JSON needs no last line end
            found = thieves("verify", "--sample=0", "--format=json", code=1).json
            assert any(row["file"] == name or "index" in row["problem"] for row in found), how
        thieves("verify", "--repair", "--sample=0")
        assert_sound()
        assert contents(views=VIEWS) == expected, how


@pytest.mark.parametrize("released", [False, True], ids=["format 2", "format 1"])
def test_the_parquet_files_alone_make_a_store_that_a_run_goes_on_from(sound, released):
    source = FORMAT_1 if released else sound
    for table in ("games", "moves", "postmortems"):
        shutil.copytree(source / table, Path("data", table))
    assert contents(views=VIEWS) == contents(source, VIEWS)
    assert thieves("analyse", "leaderboard").out.count("greedy") >= 1
    thieves("report")
    rules = "klondike+draw=3" if released else TINY
    assert (
        "Nothing to play"
        in thieves("run", f"--rules={rules}", "--strategy=greedy", "--deals=6").err
    )
    assert {status for (status,) in runs("status")} == {"unknown", "finished"}
    assert_sound()
    assert contents(views=VIEWS) == contents(source, VIEWS)


def test_files_that_are_moved_away_and_put_back_count_again(data, sound):
    Path("data/games").rename("elsewhere")
    thieves("run", "--strategy=tap", "--deals=1")
    assert "160 games are left out" in thieves("status").out
    shutil.copytree("elsewhere", "data/games", dirs_exist_ok=True)
    others = ["from games where strategy != 'tap'", "from moves where strategy != 'tap'"]
    assert contents(views=others) == contents(sound, others)
    assert "Nothing to play" in thieves(*GREEDY, "--deals=80").err
    assert_sound()


def test_files_copied_in_by_hand_are_named_and_no_game_counts_twice(data):
    thieves(*GREEDY, "--first-seed=60", "--deals=40", data="other")
    thieves(*GREEDY, "--first-seed=200", "--deals=10", data="other")
    for table in ("games", "moves"):
        shutil.copytree(Path("other", table), Path("data", table), dirs_exist_ok=True)
    count = "select count(*), count(distinct seed) from games where strategy = 'greedy'"
    with pytest.warns(UserWarning, match="20 games are left out"):
        assert connect().execute(count).fetchone() == (90, 90)
    found = thieves("verify", "--format=json", code=1).json
    assert {(row["file"][-14:], row["problem"]) for row in found} == {
        ("060-40.parquet", "overlaps another file"),
        ("200-10.parquet", "not in the index"),
    }
    thieves("verify", "--repair")
    assert connect().execute(count).fetchone() == (110, 110)
    assert_sound()


def test_every_page_has_a_checksum_that_a_flipped_bit_breaks(data):
    for path in (files(table)[0] for table in ("games", "moves", "postmortems")):
        sound_content, group = path.read_bytes(), pq.read_metadata(path).row_group(0)
        for column in map(group.column, range(group.num_columns)):
            start = column.dictionary_page_offset or column.data_page_offset
            flip_a_bit(path, start + column.total_compressed_size - 1)
            with pytest.raises(OSError, match="checksum"):
                pq.ParquetFile(path, page_checksum_verification=True).read()
            path.write_bytes(sound_content)


def test_a_month_of_timed_runs_checks_every_file_once_and_mends_what_it_finds(data, sound):
    night = *GREEDY, "--deals=80", "--for=50s"
    [moves, *_] = Path("data/moves").glob("*/*greedy*/*0-40.parquet")
    flip_a_bit(moves)
    warned = [thieves(*night).err.count("is damaged") for _ in range(NIGHTS_TO_CHECK_ALL)]
    assert (sum(warned), runs("sum(files_damaged) over ()")[0]) == (1, (1,))
    stored = sum(len(files(table)) for table in ("games", "moves", "postmortems"))
    assert runs("sum(files_checked) over ()")[0] == (stored,)
    assert contents() == contents(sound)


def test_a_timed_run_fails_if_it_finds_damaged_games_that_it_does_not_play(data, monkeypatch):
    monkeypatch.setattr("pipeline._tasks.running.housekeeping.NIGHTS_TO_CHECK_ALL", 1)
    flip_a_bit(next(Path("data/games").glob("*/*mine*/*")))
    assert "40 games are left out" in thieves(*GREEDY, "--deals=80", "--for=50s", code=1).err
    assert "damaged 1 file" in " ".join(thieves("status", code=1).out.split())
    alerts = thieves("report", "--format=json").json["alerts"]
    assert {alert["kind"] for alert in alerts} == {"run", "store"}


def test_games_that_a_repair_cannot_restore_stay_missed_until_they_are_given_up(data):
    next(Path("data/games").glob("*/*mine*/*")).unlink()
    assert "delete data/lost.jsonl" in thieves("verify", "--repair", code=1).err
    thieves("verify", code=1)
    with pytest.warns(UserWarning, match="40 games are left out"):
        connect()
    Path("data/lost.jsonl").unlink()
    assert_sound()


def test_a_run_mends_the_merged_shard_that_holds_its_control_games():
    for _ in range(2):
        thieves(*GREEDY, "--deals=20", "--next")
    thieves("prune", "--wait=0")
    [merged], expected = files("games"), contents()
    flip_a_bit(merged)
    assert "is damaged" in thieves(*GREEDY, "--deals=50").err
    assert_sound()
    assert contents(views=["select * exclude run from games where seed < 40"]) == expected[:1]


def test_an_open_connection_sees_no_newer_games_after_they_are_merged_with_its_own():
    thieves(*GREEDY, "--deals=20")
    connection = connect()
    thieves(*GREEDY, "--deals=50")
    thieves("prune", "--wait=0")
    assert len(files("games")) == 1
    counts = [
        "count(*) from games",
        "count(distinct seed) from moves",
        "sum(games) from shards",
        f"count(*) from _store.games_of(['{Rules.parse(TINY)}'], ['greedy'])",
    ]
    assert [connection.execute(f"select {count}").fetchone() for count in counts] == [(20,)] * 4


def test_a_run_that_cannot_write_a_byte_still_shows_in_the_status(data):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    with running(*GREEDY, "--deals=90", preexec_fn=fill_the_disk) as process:
        assert process.wait() == 1
    assert "The disk may be full" in thieves("status", code=1).out
