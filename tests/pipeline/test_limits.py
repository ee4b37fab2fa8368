"""What ends a run: a precision, a disk budget, or a strategy that never returns."""

import os
import shutil
from math import inf
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from pipeline import connect, run, win_rates
from pipeline.statistics.intervals import range_columns, share_columns
from pipeline.statistics.sample_sizes import next_sample
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.store.shards import Shard
from pipeline.study.requests import Request
from pipeline.tasks.running.goals import Agenda, Games
from sim import Position, Rules, Strategy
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


def simulated(requests, rate, seconds, limit=inf, unknown=0.0):
    """The games that each request gets, if one takes so many `seconds` by strategy."""
    empty, spent = Snapshot(Folder()), 0
    agenda = Agenda(goals := [Games(request, empty, False) for request in requests])
    while spent < limit and (goal := agenda.first(empty, lambda goal: False)):
        games = len(goal.take())
        spent += (cost := games * seconds[goal.request.strategy.name])
        totals = {"wins": round(games * rate), "unknown": round(games * unknown)}
        goal.add(Shard("", "", 0, games, cpu_seconds=cost, **totals))
        agenda.look_again(goal)
    return [goal.stored for goal in goals]


def to_a_precision(strategy, until, importance=1):
    return Request(Rules(), Strategy.parse(strategy), range(1), until=until, importance=importance)


def test_time_goes_to_the_roughest_figures_and_a_slow_one_starves_no_other():
    requests = [to_a_precision("planner", 0.001, importance) for importance in (1, 4)]
    requests += [to_a_precision("planner", 0.004), to_a_precision("solver", 0.001)]
    plain, important, coarse, solved = simulated(requests, 0.3, {"planner": 0.01, "solver": 2}, 900)
    assert important > 3 * plain > 9 * coarse > 0
    assert plain > solved > 0
    assert 2 * solved > 0.01 * plain


def test_unknown_deals_count_towards_the_precision_of_the_winnable_share():
    [deals] = simulated([to_a_precision("solver", 0.0025)], 0.66, {"solver": 1e-5}, unknown=0.004)
    counts = pl.DataFrame({"won": [0.66 * deals], "may": [0.664 * deals], "deals": [deals]})
    ends = counts.select(**range_columns(pl.col("won"), pl.col("may"), pl.col("deals")))
    assert 0.002 < (ends["high"] - ends["low"]).item() / 2 <= 0.00251
    hopeless = "run", "--rules=klondike", "--strategy=solver+budget=1", "--until=15"
    assert "too many deals of klondike unknown" in thieves(*hopeless).err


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
