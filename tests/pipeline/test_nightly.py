"""Going on from night to night, and the morning after."""

import re
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
from scipy import stats

from pipeline import connect, trajectories, win_rates
from pipeline.analyses.rates import movements
from pipeline.presentation.cells import percent
from pipeline.store.places import Folder
from pipeline.store.writer import open_writer
from pipeline.study.loading import load_study
from tests.commands import thieves
from tests.stores import TINY, assert_whole, forge, runs

GREEDY = "run", f"--rules={TINY}", "--strategy=greedy"
SLOW = "import pipeline.clock\n\ndef choose(view, moves):\n    pipeline.clock.sleep({})\n"


def played():
    query = "select strategy, count(*), max(seed) + 1 from games group by all order by all"
    return connect().sql(query).fetchall()


def test_next_plays_another_round_and_lets_the_backward_catch_up():
    Path("study.toml").write_text(f'rules = "{TINY}"\n[strategies]\ngreedy = 100\ntap = 10')
    thieves("run", "study.toml", "--next")
    thieves(*GREEDY, "--deals=30", "--next")
    assert played() == [("greedy", 130, 130), ("tap", 10, 10)]
    thieves("run", "study.toml", "--next")
    assert played() == [("greedy", 200, 200), ("tap", 20, 20)]


def test_a_timed_run_stops_midway_through_shards_and_keeps_their_games(clock):
    Path("slow.py").write_text(SLOW.format(1))
    assert "time ran out" in thieves("run", "--strategy=slow.py", "--deals=100", "--for=10s").err
    assert [(games, end) for _, games, end in played()] == [(10, 10)]
    thieves("status")


def test_a_study_with_a_time_limit_grows_each_night(clock):
    Path("slow.py").write_text(SLOW.format(0.125))
    study = f'rules = "{TINY}"\nstrategies = "slow.py"\ndeals = 20\ntime_limit = "10s"'
    Path("study.toml").write_text(f"{study}\npostmortems = 1\npostmortem_budget = 10")
    for night in (1, 2):
        thieves("run", "study.toml")
        [(_, games, end)] = played()
        assert 70 * night < games == end <= 80 * night
    assert (
        runs("status, games_planned, ended_by, postmortems > 0")
        == [("finished", None, "time", True)] * 2
    )
    assert "Nothing to play" in thieves("run", "study.toml", "--deals=50").err


def test_a_dry_run_writes_nothing_and_foresees_the_disk():
    flags = "run", "--strategy=tips", "--deals=45k", "--keep-moves=50%"
    estimate = thieves(*flags, "--dry-run", "--format=json").json
    assert not Path("data").exists()
    thieves(*flags)
    [(games, size)] = runs("games_played, bytes")
    assert (estimate["games"], estimate["bytes"]) == (games, pytest.approx(size, rel=0.25))
    assert thieves(*flags, "--dry-run", "--format=json").json["games"] == 0
    timed = thieves(*flags[:2], "--next", "--for=1000w", "--dry-run", "--format=json")
    assert not timed.json["fits"]
    assert "would fill the disk" in timed.err


def test_a_share_of_games_keep_their_moves_and_analyses_say_so():
    thieves(*GREEDY, "--deals=2000", "--keep-moves=0.05")
    assert_whole()
    for query in ("from moves limit 1", "select count(*) from moves"):
        assert "Query sampled_moves" in thieves("sql", query, code=2).err
    assert set(trajectories(connect(), TINY, "greedy")["covered"]) == {0.05}
    assert connect().execute(
        "select count(distinct seed) from sampled_moves where seed < 200"
    ).fetchone() in [(9,), (10,), (11,)]


def test_changed_play_under_the_same_version_fails_loudly(monkeypatch):
    monkeypatch.setenv("TURNS", "3")
    reading = "int(__import__('os').environ['TURNS'])"
    Path("mine.py").write_text(
        f"def choose(view, moves):\n    return 'draw' * (view.ply < {reading}) or None"
    )
    run = "run", "--strategy=mine.py", "--deals=5", "--next"
    thieves(*run)
    thieves(*run)
    thieves("status", "--max-age=1h")
    thieves("status", "--max-age=0", code=1)
    monkeypatch.setenv("TURNS", "4")
    assert "no longer plays seed 0 of forty-thieves" in thieves(*run, code=1).err
    status = thieves("status", "--format=json", code=1).json
    assert (status["status"], status["stored_games"]) == ("failed", 10)
    assert "CONTROL GAME CHANGED" in thieves("status", code=1).out


def test_the_report_stands_alone_and_says_what_moved():
    thieves("status", code=1)
    assert "Nothing has run" in thieves("report", code=2).err
    Path("study.toml").write_text(
        f'name = "<b>&"\nrules = "{TINY}"\nstrategies = "greedy"\nvary = "draw"'
    )
    for _ in range(2):
        thieves("run", "study.toml", "--deals=500", "--next")
        thieves("report")
    html = Path("report.html").read_text()
    assert "&lt;b&gt;&amp;" in html
    assert "1,500 new games, which makes 3,000 in all" in html
    assert "Nothing: all 3 win rates" in html
    assert html.count("<svg") == 1 + 2 * 3  # the runs, and three for each leading game
    assert not re.search(r"url\((?!#)|src=|href=|<script", html)
    Path("mine.html").write_text("mine")
    assert "exists" in thieves("report", "--out=mine.html", code=2).err

    Path("notes.txt").touch()
    assert "is a file" in thieves("report", "--charts=notes.txt", code=2).err
    for _ in range(2):
        thieves("report", "--charts=charts")
    pictures = {path.name.split("-")[0]: path for path in Path("charts").glob("*-draw-2.svg")}
    assert sorted(pictures) == ["causes", "ladder", "options"]
    texts = list(ElementTree.parse(pictures["ladder"]).getroot().itertext())
    assert percent(win_rates(connect(), f"{TINY}+draw=2")["win_rate"].item()) in texts
    pictures["causes"].write_text("mine")
    assert "Change --charts" in thieves("report", "--charts=charts", code=2).err

    connection = connect()
    row = movements(connection, 2).row(0, named=True)
    table = [
        [row[f"{when}wins"], row[f"{when}games"] - row[f"{when}wins"]] for when in ("", "earlier_")
    ]
    assert row["p_value"] == pytest.approx(stats.fisher_exact(table).pvalue)
    assert movements(connection, 3).is_empty()
    still_won = (pl.col("run") == 1) | (pl.col("seed") % 2 == 0)  # as if a bug had lost some wins
    forge("games", lambda rows: rows.with_columns(won=pl.col("won") & still_won))
    assert movements(connect(), 2)["moved"].to_list() == [True] * 3


def test_a_change_that_chance_gives_once_a_year_is_no_alarm():
    for _ in range(2):
        thieves(*GREEDY, "--deals=1000", "--next")
    wins = (pl.col("seed") % 1000 < 500) & pl.col("seed").is_between(1000, 1064).not_()
    forge("games", lambda rows: rows.with_columns(won=wins))
    [row] = movements(connect(), 2).to_dicts()
    assert (0.001 < row["p_value"] < 0.01, row["moved"]) == (True, False)


def test_the_packaged_night_has_every_strategy_and_post_mortems():
    study = load_study("nightly")
    assert {"expert", "solver", "planner", "tips"} <= {r.strategy.name for r in study.requests}
    examined = {request.rules.family.name for request in study.examinations}
    assert examined == {"thieves", "spider", "crescent"}
    assert (study.seconds, study.max_bytes < 20e9) == (6 * 3600, True)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (["nihgtly"], "nihgtly"),
        (["study.toml"], "Did you mean 'rules'"),
        (["nightly", "--fro=6h"], "--fro"),
        (["nightly", "--for=6"], "needs a time and its unit"),
        (["nightly", "--report=nowhere/night.html"], "Make it, or change --report"),
        (["nightly", "--report=study.toml"], "is not a report. Change --report"),
    ],
)
def test_a_run_that_cannot_start_shows_in_the_status_and_the_report(mistake, words):
    Path("study.toml").write_text("rulez = []")
    thieves(*GREEDY, "--deals=5")
    thieves("run", *mistake, "--dry-run", code=2)
    calm = thieves("report", "--format=json").json
    assert (calm["ok"], calm["alerts"], calm["new_games"]) == (True, [], 5)
    assert not Path("report.html").exists()

    thieves("run", *mistake, code=2)
    assert words in thieves("status", "--format=json", code=1).json["refused"]
    [alert] = thieves("report", "--format=json").json["alerts"]
    assert (alert["kind"], words in alert["message"]) == ("refused", True)
    thieves(*GREEDY, "--deals=5")
    thieves("status")


def test_a_later_command_does_not_hide_a_bad_night():
    Path("night.toml").write_text(f'rules = "{TINY}"\nstrategies = "tap"\ndeals = 5')
    thieves("run", "night.toml", "--for=0.001s")
    thieves(*GREEDY, "--deals=5")
    assert thieves("status", "--format=json").json["run"] == 2
    assert thieves("status", "--max-age=26h", "--format=json", code=1).json["run"] == 1
    thieves("run", "night.toml")
    thieves("status", "--max-age=26h")


def test_an_interrupted_run_still_writes_its_report(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pipeline.tasks.running.run_loop.check_controls", interrupt)
    thieves(*GREEDY, "--deals=5", "--report=report.html", code=1)
    assert "Run 1: interrupted" in Path("report.html").read_text()


def test_a_run_that_has_no_time_for_any_game_raises_an_alert():
    thieves(*GREEDY, "--deals=5")
    assert "add --next" in thieves(*GREEDY, "--deals=5").err
    assert thieves("report", "--format=json").json["ok"]
    thieves(*GREEDY, "--deals=10", "--for=0.001s")
    [alert] = thieves("report", "--format=json").json["alerts"]
    assert (alert["kind"], "ran out of time" in alert["message"]) == ("run", True)
    assert "ran out of time" in thieves("status", code=1).out


def test_a_night_that_stores_nothing_because_the_store_is_full_fails():
    thieves(*GREEDY, "--deals=500")
    night = *GREEDY, "--deals=500", "--next", "--max-size=10kB", "--report=night.html"
    assert "reached its size limit" in thieves(*night, code=1).err
    thieves("status", code=1)
    assert not thieves("report", "--format=json").json["ok"]


def test_a_run_that_found_the_store_busy_is_forgotten_when_the_busy_one_ends():
    with open_writer(Folder("data")) as writer:
        busy = writer.begin(None, 0, 0, 1)
        thieves(*GREEDY, "--deals=5", code=1)
        assert "is writing to data" in thieves("status", "--format=json", code=1).json["refused"]
        writer.finish(busy, "finished")
    thieves("status")


def test_a_failed_run_still_writes_its_report():
    thieves(*GREEDY, "--deals=5")
    thieves("run", "nihgtly", "--report=night.html", code=2)
    assert "could not start" in Path("night.html").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("run --for 6", "needs a time and its unit"),
        ("run --for 0s", "leaves no time"),
        ("run --until 0", "--until"),
        ("run --max-size 20", "needs a size and its unit"),
        ("run --keep-moves 5", "in steps of 0.1%"),
        ("prune --max-size 5", "needs a size and its unit"),
        ("prune", "There is no store"),
        ("prune --rules robie", "go with --rebuild"),
    ],
)
def test_bad_amounts_are_refused(flags, message):
    assert message in thieves(*flags.split(), code=2).err
    assert not Path("data").exists()
