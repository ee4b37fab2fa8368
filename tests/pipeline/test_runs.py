import os
import signal
from dataclasses import replace
from pathlib import Path
from unittest import mock

import psutil
import pytest
from hypothesis import given, strategies as st

from pipeline import connect, load_game
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.study.requests import Request
from pipeline.tasks.progress import Reporter
from pipeline.tasks.running.goals import Agenda, Games
from sim import Rules, Strategy
from sim.strategies.registry import BUILT_INS
from tests.commands import running, thieves, wait_until
from tests.stores import TINY, assert_agree, assert_gone, contents, runs, workers_of

GREEDY = ["--strategy=greedy", f"--rules={TINY}"]
ENDLESS = ["run", *GREEDY, "--for=59s", "--workers=2"]


def test_the_store_is_the_same_however_it_was_filled():
    thieves("run", *GREEDY, "--deals=45k", data="whole")
    for first, deals in [(30_000, 7), (11, 25_000), (20_000, 15_000), (0, 45_000)]:
        thieves(
            "run",
            *GREEDY,
            f"--first-seed={first}",
            f"--deals={deals}",
            *["--workers=3"] * (first == 11),
        )
    assert contents("data") == contents("whole")
    assert contents("data")[0][0] == 45_000
    assert runs("games_played") == [(7,), (25_000,), (9_982,), (10_011,)]


def test_a_rerun_plays_nothing_and_reports_just_the_games_asked_for():
    first = thieves("run", "--rules=robie", "--strategy=tips", "--deals=50", "--format=json")
    thieves("run", "--rules=robie", "--strategy=tips", "--deals=80")
    files = {path: path.stat().st_mtime_ns for path in Path("data").rglob("*.parquet")}
    spelled_otherwise = [
        "--rules=Forty Thieves+depth=0",
        "--rules=ROBIE",
        "--strategy=tips+low_home=1",
    ]
    again = thieves("run", *spelled_otherwise, "--deals=50", "--format=json")
    assert again.json == first.json
    assert [row["games"] for row in again.json] == [50]
    assert "Nothing to play" in again.err
    assert "50 of 50 games" in first.err
    assert {path: path.stat().st_mtime_ns for path in Path("data").rglob("*.parquet")} == files


@given(st.integers(0, 2**62), st.integers(1, 100_000))
def test_shards_cover_their_request_once_and_advance_together(first, deals):
    seeds, empty = range(first, first + deals), Snapshot(Folder())
    requests = [Request(Rules(redeals=n), Strategy.parse("tap"), seeds) for n in (0, 1)]
    agenda, shards = Agenda(Games(request, empty, False) for request in requests), []
    while goal := agenda.first(empty, lambda goal: False):
        shards.append((goal.request, goal.take()))
    assert [part.start for _, part in shards] == sorted(part.start for _, part in shards)
    for request in requests:
        assert [n for r, part in shards if r == request for n in part] == list(seeds)


def test_games_of_an_earlier_version_stay_apart_and_still_replay():
    with mock.patch.dict(BUILT_INS, greedy=replace(BUILT_INS["greedy"], version=0)):
        thieves("run", "--strategy=greedy", "--deals=5")
    thieves("run", "--strategy=greedy", "--deals=3")
    tally = connect().sql("select strategy, count(*) from games group by 1 order by 1").fetchall()
    assert tally == [("greedy", 3), ("greedy@0", 5)]
    assert load_game(4, "forty-thieves", "greedy@0").moves


def stored_something():
    assert_agree()
    return connect().execute("select count(*) > 0 from games").fetchone()[0]


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
@pytest.mark.parametrize(
    ("victim", "number", "status", "message"),
    [
        ("all", "SIGINT", "interrupted", "Finished games are kept"),
        ("runner", "SIGTERM", "interrupted", "Finished games are kept"),
        ("runner", "SIGKILL", "crashed", ""),
        ("worker", "SIGKILL", "failed", "A worker failed while playing seeds"),
    ],
)
def test_a_run_cut_short_keeps_whole_shards_and_leaves_no_worker(victim, number, status, message):
    with running(*ENDLESS, start_new_session=True) as runner:
        wait_until(stored_something)
        busy = thieves("run", *GREEDY, code=1)
        assert f"Run 1 (process {runner.pid} " in busy.err
        children = psutil.Process(runner.pid).children()
        [worker, _] = workers_of(runner)
        targets = {"all": -runner.pid, "runner": runner.pid, "worker": worker.pid}
        os.kill(targets[victim], getattr(signal, number))
        errors = runner.communicate(timeout=60)[1]
    assert runner.returncode == (-9 if status == "crashed" else 1)
    assert message in errors
    assert "Traceback" not in errors
    assert_gone(children)
    assert_agree()
    [(games,)] = connect().sql("select count(*) from games").fetchall()
    assert runs("status, games_played") == [(status, games)]

    thieves("run", *GREEDY, "--deals=60k")
    resumed = "select count(*), count(distinct seed) from games where seed < 60000"
    assert connect().execute(resumed).fetchone() == (60_000, 60_000)
    assert runs("status") == [(status,), ("finished",)]


@pytest.mark.parametrize(
    ("seconds", "done", "ending"),
    [
        (30, 50, "1.7/s"),
        (30, 500, "about 0:00:30 left"),
        (70, 1, "0.0/s"),
        (70, 50, "about 0:22:10 left"),
        (600, 10, "about 16:30:00 left"),
    ],
)
def test_the_time_left_is_not_estimated_from_the_start_alone(capsys, seconds, done, ending):
    with mock.patch("pipeline.tasks.progress.time") as time:
        time.monotonic.return_value = 0
        with Reporter(True).counting("Playing.", 1000) as advance:
            time.monotonic.return_value = seconds
            advance(done)
    assert capsys.readouterr().err.endswith(f"{ending}\n")
