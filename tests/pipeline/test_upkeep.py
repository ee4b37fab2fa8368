"""Pruning, checking and mending a store."""

import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from pipeline import connect, load_game
from pipeline.store.places import Folder
from pipeline.store.writer import open_writer
from tests.commands import running, thieves
from tests.stores import TINY, assert_whole, contents, files, flip_a_bit, forge, polling

PAIRING = f"--rules={TINY}", "--strategy=greedy"
NO_WAIT = "--wait=0"


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """Three runs of two strategies, the first of them long ago, and some post-mortems."""
    data = tmp_path_factory.mktemp("nights") / "data"
    for _ in range(3):
        thieves("run", *PAIRING, "--strategy=tap", "--deals=300", "--next", data=data)
    thieves("postmortem", *PAIRING, "--games=2", data=data)
    with open_writer(Folder(data)) as writer:
        writer.commit(runs=[replace(writer.store.runs[0], started="2001-01-01T00:00:00+00:00")])
    return data


@pytest.fixture
def data(nights):
    return shutil.copytree(nights, Path("data"))


def without_moves(found):
    return found[:1] + found[2:]


def test_pruning_by_age_and_size_keeps_every_game_and_can_be_undone(data, nights):
    game = load_game(5, TINY, "tap")
    prune = "prune", NO_WAIT, "--format=json"
    foreseen = thieves(*prune, "--older-than=30d", "--dry-run").json
    in_words = thieves("prune", "--older-than=30d", "--dry-run").out
    assert in_words.startswith(
        "Would drop the move rows of 600 games.\nWould merge 6 shards into 4."
    )
    assert "move rows" not in thieves("prune", "--dry-run").out
    assert contents() == contents(nights)
    done = thieves(*prune, "--older-than=30d").json
    assert (
        (done["games"], done["shards_after"])
        == (foreseen["games"], foreseen["shards_after"])
        == (600, 4)
    )
    assert connect().execute("select min(seed) from sampled_moves").fetchone() == (300,)
    assert done["bytes_after"] == sum(
        path.stat().st_size for path in Path("data").rglob("*.parquet")
    )

    assert thieves(*prune, f"--max-size={done['bytes_after'] - 1}B").json["games"] == 600
    assert "never removes a game" in thieves(*prune, "--max-size=1kB", code=1).err
    assert (len(files("games")), files("moves")) == (2, [])
    assert without_moves(contents()) == without_moves(contents(nights))
    assert load_game(5, TINY, "tap") == game

    advice = thieves("analyse", "trajectories", *PAIRING).err
    thieves(*advice.split("some: thieves ")[1].split(), "--keep-moves=10%")
    kept = "select count(distinct seed), any_value(strategy) from sampled_moves"
    assert connect().execute(kept).fetchone() == (pytest.approx(90, abs=4), "greedy")
    thieves("prune", "--rebuild")
    assert contents() == contents(nights)
    thieves("verify")


def test_readers_see_whole_shards_throughout_a_prune_and_a_second_writer_is_told_who_is_first(data):
    def check():
        assert_whole()
        assert connect().execute("select count(*) from games").fetchone() == (1800,)

    with polling(check), running("prune", "--older-than=30d", "--wait=2s") as process:
        assert "Pruning" in process.stderr.readline()
        assert f"thieves prune (process {process.pid} " in thieves("run", *PAIRING, code=1).err
        assert process.wait(60) == 0


def test_each_fault_is_named_and_repaired(data, nights):
    assert "replayed 50 games: none faulty" in thieves("verify", "--sample=50").out
    faults = {files("games")[0]: "damaged", files("moves")[1]: "damaged"}
    faults |= {files("games")[3]: "missing", files("moves")[4]: "missing"}
    for path, problem in faults.items():
        (flip_a_bit if problem == "damaged" else Path.unlink)(path)
    found = thieves("verify", "--format=json", code=1).json
    assert {Path("data", row["file"]): row["problem"] for row in found} == faults

    thieves("verify", "--repair")
    assert contents() == contents(nights)
    assert len(list(Path("data/damaged").iterdir())) == 2
    thieves("verify")

    files("postmortems")[0].write_bytes(b"")
    assert "verify --repair" in thieves("sql", "from postmortems", code=1).err
    assert "thieves postmortem" in thieves("verify", "--repair", code=1).err
    thieves("postmortem", *PAIRING, "--games=2")
    assert contents() == contents(nights)


def test_the_replay_finds_a_wrong_result_that_checksums_cannot(data):
    forge("games", lambda rows: rows.with_columns(~pl.col("won")))
    assert "does not replay to its result" in thieves("verify", code=1).out


def test_runs_merge_small_shards_by_themselves(data, nights, monkeypatch):
    monkeypatch.setattr("pipeline.tasks.upkeep.shrinking.WORTH_MERGING", 4)
    by_run = ["from games", "select run, games_played from runs where run < 5"]
    thieves("run", *PAIRING, "--deals=900")
    assert (len(files("games", nights)), len(files("games"))) == (6, 2)
    assert contents() + contents(views=by_run) == contents(nights) + contents(nights, by_run)
    thieves("verify")
