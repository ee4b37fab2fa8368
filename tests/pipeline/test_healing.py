"""Finding faults in a store, failing because of them, and repairing them."""

import json
import resource
import shutil
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest

from pipeline import StoreError, connect
from pipeline.store.views import explaining_damage
from pipeline.tasks.upkeep.checking import NIGHTS_TO_CHECK_ALL
from sim.cards import VERDICTS
from tests.commands import running, thieves
from tests.stores import (
    FORMAT_1,
    FORMAT_2,
    SMALL,
    TINY,
    contents,
    files,
    flip_a_bit,
    forge,
    import_sample,
    runs,
)

GREEDY = "run", f"--rules={TINY}", "--strategy=greedy"
VIEWS = (
    "from games",
    "from sampled_moves",
    "from postmortems",
    "from rule_sets",
    "from strategies",
    "select * exclude (cpu_seconds, bytes) from shards",
)
IMPORTS = "from imported_games", "from imported_moves", "from imported_postmortems"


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
    thieves("status")


def assert_alarmed(words):
    assert words in " ".join(thieves("status", code=1).out.split())
    summary = thieves("report", "--format=json").json
    assert not summary["ok"]
    assert any(words in alert["message"] for alert in summary["alerts"])


@pytest.mark.parametrize("released", [None, FORMAT_1], ids=["format 3", "format 1"])
def test_the_parquet_files_alone_make_a_store_that_a_run_goes_on_from(sound, released):
    source = released or sound
    for table in ("games", "moves", "postmortems"):
        shutil.copytree(source / table, Path("data", table))
    assert "store.json is missing" in thieves("analyse", "leaderboard", code=1).err
    assert not Path("data/store.json").exists()
    assert_alarmed("store.json is missing")
    rules = "klondike+draw=3" if released else TINY
    played = thieves("run", f"--rules={rules}", "--strategy=greedy", "--deals=6")
    assert "Nothing to play" in played.err
    assert {status for (status,) in runs("status")} == {"unknown", "finished"}
    assert_sound()
    assert contents(views=VIEWS) == contents(source, VIEWS)


def test_files_that_are_moved_away_and_put_back_count_again(data, sound):
    Path("data/games").rename("elsewhere")
    assert "is missing" in thieves("sql", "from games", code=1).err
    assert thieves("status", "--format=json", code=1).json["lost_games"] == 160
    Path("elsewhere").rename("data/games")
    assert contents() == contents(sound)
    assert_sound()


def test_files_copied_in_by_hand_are_named_and_no_game_counts_twice(data):
    thieves(*GREEDY, "--first-seed=60", "--deals=40", data="other")
    thieves(*GREEDY, "--first-seed=200", "--deals=10", data="other")
    for table in ("games", "moves"):
        shutil.copytree(Path("other", table), Path("data", table), dirs_exist_ok=True)
    count = "select count(*), count(distinct seed) from games where strategy = 'greedy'"
    assert connect().execute(count).fetchone() == (80, 80)
    found = thieves("verify", "--format=json", code=1).json
    assert [row["problem"] for row in found] == ["not in the manifest"] * 4
    thieves("verify", "--repair")
    assert connect().execute(count).fetchone() == (110, 110)
    assert_sound()


@pytest.mark.parametrize("field", ["games", "wins", "first_seed", "checksum"])
def test_a_wrong_line_of_a_format_1_index_changes_no_figure_and_costs_no_game(field, monkeypatch):
    monkeypatch.setattr("pipeline.tasks.upkeep.repairing._is_built_in", lambda strategy: False)
    index = shutil.copytree(FORMAT_1, Path("data")) / "shards.jsonl"
    lines = list(map(json.loads, index.read_text().splitlines()))
    for line in lines:
        if field == "checksum":
            line["checksums"]["games"] += 1
        else:
            line[field] += 1
    index.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    if field != "checksum":
        assert contents(views=VIEWS) == contents(FORMAT_1, VIEWS)
    thieves("verify", "--repair")
    assert contents(views=VIEWS) == contents(FORMAT_1, VIEWS)
    assert_sound()


def test_games_that_cannot_be_played_again_are_rebuilt_from_their_moves(data, sound):
    next(Path("data/games").glob(f"*/*mine*/{0:019}-*")).write_bytes(b"")
    thieves("verify", "--repair")
    assert contents() == contents(sound)


def test_an_import_of_format_2_outlives_its_record():
    next(shutil.copytree(FORMAT_2, Path("data")).rglob("batch.json")).unlink()
    assert "unknown rule set, strategy or import" in thieves("sql", "from games", code=1).err
    thieves("verify", code=1)
    thieves("sync", "data", "backup", code=1)
    thieves("verify", "--repair", code=1)
    thieves("sync", FORMAT_2, "data")
    assert contents(views=IMPORTS) == contents(FORMAT_2, IMPORTS)
    assert_sound()


@pytest.mark.parametrize("finder", [["verify"], ["sql", "from games"], ["analyse", "causes"]])
def test_whatever_finds_damage_fails_the_status_and_the_report_until_it_is_mended(data, finder):
    flip_a_bit(path := next(Path("data/games").glob("*/*greedy*/*")))
    thieves("status")
    thieves(*finder, code=1)
    assert_alarmed(f"{path.name} is damaged")
    thieves("verify", "--repair")
    assert_sound()
    assert thieves("report", "--format=json").json["ok"]


def test_every_night_checks_the_imports_and_a_missing_file_fails_at_once(data):
    import_sample(data, TINY)
    expected, night = contents(views=IMPORTS), (*GREEDY, "--deals=80", "--for=50s")
    thieves("sync", "data", "backup")
    for _ in range(2):
        flip_a_bit(next(Path("data/imported").rglob("moves-*")))
        assert "is damaged" in thieves(*night).err
        assert contents(views=IMPORTS) == expected
    next(Path("data/imported").rglob("games-*")).unlink()
    assert_alarmed("is missing")
    assert "is missing" in thieves(*night, "--report=night.html", code=1).err
    assert "thieves sync BACKUP" in thieves("verify", "--repair", code=1).err
    thieves("sync", "backup", "data")
    assert contents(views=IMPORTS) == expected


@pytest.mark.parametrize("prover", ["games", "postmortems"])
def test_a_stored_win_of_a_deal_that_is_proved_unwinnable_is_a_fault(prover):
    rules = f"--rules={SMALL}"
    thieves(
        "run",
        rules,
        "--strategy=greedy",
        "--strategy=tap",
        "--strategy=solver+budget=2k",
        "--deals=30",
    )
    thieves("postmortem", rules, "--strategy=tap", "--games=30", "--budget=2k")
    if prover == "games":
        lost = pl.lit(VERDICTS.index("unwinnable"))
        forge(prover, lambda rows: rows.with_columns(verdict=pl.col("verdict") * 0 + lost))
    else:
        forge(prover, lambda rows: rows.with_columns(first_lost_ply=0, last_winnable_ply=None))
    assert "that a stored game wins" in thieves("analyse", "winnability", code=1).err
    assert_alarmed("that a stored game wins")
    thieves("verify", "--forget")
    won = "select distinct verdict from verdicts semi join (from games where won) using (seed)"
    assert connect().execute(won).fetchall() == [("winnable",)]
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
    [moves, *_] = Path("data/moves").glob("*/*greedy*/*0-40-*")
    flip_a_bit(moves)
    warned = [thieves(*night).err.count("is damaged") for _ in range(NIGHTS_TO_CHECK_ALL)]
    assert (sum(warned), runs("sum(files_damaged) over ()")[0]) == (1, (1,))
    stored = sum(len(files(table)) for table in ("games", "moves", "postmortems"))
    assert runs("sum(files_checked) over ()")[0] == (stored,)
    assert contents() == contents(sound)


def test_a_timed_run_fails_if_it_finds_damage_that_it_cannot_repair(data, monkeypatch):
    monkeypatch.setattr("pipeline.tasks.upkeep.checking.NIGHTS_TO_CHECK_ALL", 1)
    (path := next(Path("data/games").glob("*/*mine*/*40-40-*"))).write_bytes(
        bytes(path.stat().st_size)
    )
    assert f"{path.name} is damaged" in thieves(*GREEDY, "--deals=80", "--for=50s", code=1).err
    assert_alarmed("is damaged")


def test_games_that_a_repair_cannot_restore_fail_queries_until_they_are_given_up(data):
    next(Path("data/games").glob("*/*mine*/*40-40-*")).unlink()
    assert "verify --forget" in thieves("verify", "--repair", code=1).err
    thieves("verify", code=1)
    thieves("sql", "from games", code=1)
    thieves("sql", "from games where strategy = 'greedy'")
    thieves("verify", "--forget")
    assert connect().execute("select count(*) from games").fetchone() == (120,)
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


def test_a_connection_whose_files_have_been_merged_fails_and_raises_no_alarm():
    thieves(*GREEDY, "--deals=20")
    connection = connect()
    thieves(*GREEDY, "--deals=50")
    thieves("prune", "--wait=0")
    with pytest.raises(StoreError, match="Nothing is damaged"), explaining_damage():
        connection.execute("from games").fetchall()
    assert_sound()


def test_a_run_that_cannot_write_a_byte_still_shows_in_the_status(data):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    with running(*GREEDY, "--deals=90", preexec_fn=fill_the_disk) as process:
        assert process.wait() == 1
    assert "The disk may be full" in thieves("status", code=1).out


def test_games_that_are_lost_along_with_the_manifest_are_missed():
    thieves("run", f"--rules={SMALL}", "--strategy=greedy", "--deals=20")
    import_sample("data", SMALL)
    games = contents()
    for folder in ("games", "moves", "imported"):
        shutil.rmtree(Path("data", folder))
    Path("data/store.json").unlink()
    assert "imported as 'site' are gone" in thieves("verify", "--repair", code=1).err
    assert contents() == games
    thieves("status", code=1)
    assert "Gave up 12 games" in thieves("verify", "--forget").err
    thieves("status")


def test_prune_keeps_the_move_rows_that_a_damaged_games_file_needs():
    thieves("run", f"--rules={SMALL}", "--strategy=greedy", "--deals=20")
    flip_a_bit(*files("games"))
    thieves("prune", "--older-than=0")
    assert files("moves")
    thieves("status", code=1)
