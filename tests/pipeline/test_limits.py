"""What ends a run: a precision, a disk budget, or a strategy that never returns."""

import os
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from pipeline import connect, run, win_rates
from pipeline.statistics.intervals import share_columns
from pipeline.statistics.sample_sizes import next_sample
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.study.loading import load_study
from pipeline.tasks.running.plan import (
    Rounds,
    before_next_look,
    missing_games,
    shards_of,
    wanted_games,
)
from sim import Position
from tests.commands import thieves
from tests.stores import TINY, assert_whole, contents, runs

GREEDY = "run", f"--rules={TINY}", "--strategy=greedy"
HANG = """
import time

def choose(view, moves):
    while str(view.tableau[0][0]).startswith("K"):
        time.sleep(1)
    return "draw" if "draw" in moves else None
"""


@pytest.mark.parametrize("rate", [0.0005, 0.02, 0.23, 0.5, 0.97])
@pytest.mark.parametrize("margin", [0.001, 0.01])
def test_stopping_at_a_precision_keeps_the_coverage_and_adds_no_bias(rate, margin):
    rng, samples = np.random.default_rng(14), []
    for _ in range(4000):
        wins = games = 0
        while (more := next_sample(wins, games, margin) - games) > 0:
            wins, games = wins + int(rng.binomial(more, rate)), games + more
        samples.append({"wins": wins, "games": games})
    found = pl.DataFrame(samples).with_columns(**share_columns("rate", "wins", "games"))
    assert max(*(found["high"] - found["rate"]), *(found["rate"] - found["low"])) <= margin
    assert ((found["low"] <= rate) & (rate <= found["high"])).mean() > 0.935
    assert abs(found["rate"].mean() - rate) < margin / 20


def test_a_run_plays_until_each_interval_is_narrow_enough_and_then_says_so():
    command = *GREEDY, "--strategy=random", "--until=1"
    assert "as precise as was asked for" in thieves(*command).err
    for row in win_rates(connect()).to_dicts():
        assert max(row["high"] - row["win_rate"], row["win_rate"] - row["low"]) <= 0.01
        assert row["games"] <= max(1.3 * 38_416 * row["win_rate"] * (1 - row["win_rate"]), 2500)
    assert "nothing more to play" in thieves(*command, "--for=50s").err
    assert runs("ended_by, games_played > 0") == [("precise", True), ("precise", False)]
    assert "precise enough" in thieves("status").out


@pytest.mark.parametrize(
    ("stored", "other"),
    [(25_000, "tips"), (50_000, "random")],
    ids=["in its first stage", "after it"],
)
def test_time_goes_first_to_the_least_precise_estimate(stored, other):
    thieves(*GREEDY, f"--deals={stored}", "--keep-moves=0")
    thieves(*GREEDY[:2], f"--strategy={other}", "--deals=50k", "--keep-moves=0")
    widest = win_rates(connect()).sort(pl.col("low") - pl.col("high"))["strategy"][0]
    snapshot, study = (
        Snapshot.take(Folder()),
        load_study(None, TINY, [other, "greedy"], until=0.05),
    )
    missing = missing_games(wanted_games(study.requests, Rounds.FIRST, snapshot), snapshot)
    order = [shard.strategy.label for shard in shards_of(before_next_look(missing))]
    assert order[:2] == [widest] * 2
    assert set(order[-4:]) == ({widest} if stored == 25_000 else {"greedy", other})


def test_a_budget_drops_old_move_rows_first_and_then_ends_the_run():
    def size():
        return sum(path.stat().st_size for path in Path("data").rglob("*") if path.is_file())

    night = *GREEDY, "--deals=2000", "--next"
    thieves(*night)
    budget = size() * 5 // 2
    for _ in range(2):
        thieves(*night, f"--max-size={budget}B")
        assert size() <= budget
    [(games, first, last)] = (
        connect()
        .sql("select (select count(*) from games), min(seed), max(seed) from sampled_moves")
        .fetchall()
    )
    assert (games, first >= 2000, last) == (6000, True, 5999)

    while "allows no more games" not in thieves(*night, f"--max-size={budget}B").err:
        assert size() <= budget
    assert budget * 0.7 < size() <= budget
    assert connect().execute("select count(*) from sampled_moves").fetchone() == (0,)
    assert runs("status, ended_by")[-1] == ("finished", "size")
    thieves(*night, f"--max-size={budget}B")
    assert "size limit" in thieves("status", code=1).out
    assert [a["kind"] for a in thieves("report", "--format=json").json["alerts"]] == ["budget"]
    assert_whole()
    thieves("verify")


@pytest.mark.parametrize("timed", [[], ["--for=50s"]], ids=["untimed", "timed"])
def test_a_strategy_that_never_returns_is_stopped_and_named_and_the_others_go_on(timed):
    Path("hang.py").write_text(HANG)
    first_card = (Position.deal("forty-thieves", s).to_dict()["tableau"][0][0] for s in range(99))
    seed = next(seed for seed, card in enumerate(first_card) if card[0] == "K")
    command = "run", "--strategy=hang.py", "--strategy=greedy", "--deals=200", "--workers=1"
    error = thieves(*command, "--game-limit=2s", *timed, code=1).err
    assert "hang.py:choose" in error
    assert f"did not finish seed {seed} of forty-thieves within 2 s" in error
    assert sorted(win_rates(connect())["games"]) == [seed, 200]
    assert f"seed {seed} " in thieves("status", code=1).out


@pytest.mark.usefixtures("real_workers")
def test_an_edit_to_a_helper_module_in_another_folder_is_another_strategy(monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    Path("lib").mkdir()
    Path("mine.py").write_text(
        "import sys, pathlib\n"
        "sys.path.insert(0, str(pathlib.Path(__file__).parent / 'lib'))\n"
        "import far_helper\n"
        "def choose(view, moves): return far_helper.pick(view)"
    )
    for draws in (1, 2):
        Path("lib/far_helper.py").write_text(
            f"def pick(view): return 'draw' * (view.ply < {draws}) or None"
        )
        os.utime("lib/far_helper.py", (1e9, 1e9))  # as if both were saved in the same second
        assert run(strategies="mine.py", deals=3, workers=1, progress=False).moves == 3 * draws
    before = contents()

    Path("x/y").mkdir(parents=True)
    shutil.move("lib", "x/y/lib")
    Path("mine.py").write_text(Path("mine.py").read_text().replace("'lib'", "'x/y/lib'"))
    error = thieves("run", "--strategy=mine.py", "--deals=3", "--workers=1", code=2).err
    assert "far_helper.py, whose edits would go unnoticed" in error
    assert contents() == before


def test_a_precision_and_a_separate_range_of_seeds_for_one_pairing_are_refused():
    Path("study.toml").write_text("[[part]]\nuntil = 5\n[[part]]\nfirst_seed = 900\ndeals = 10")
    assert "also asked for from seed 900" in thieves("run", "study.toml", code=2).err
