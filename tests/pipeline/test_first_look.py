"""What a new user is told: the end of a run, its time left, and which figures are still rough."""

import shlex

import polars as pl
import pytest

from pipeline import connect
from pipeline.presentation.findings import headlines, run_headlines
from pipeline.statistics.intervals import share_columns
from pipeline.study.loading import load_study
from pipeline.tasks.running.plan import game_shares
from tests.commands import thieves

TINY = "forty-thieves+ranks=5+columns=3+depth=3"


def test_a_large_run_ends_with_a_summary_and_the_next_step():
    grid = ["--grid=columns=5,6,7,8,9,10,11,12", "--grid=depth=1,2,3,4"]
    run = ["run", "--strategy=tap", "--strategy=greedy", *grid, "--deals=20", "--data=my store"]
    summary = thieves(*run).out
    assert len(summary.splitlines()) < 20
    assert "of 20 deals were won by" in summary
    assert summary.endswith("thieves dashboard --data 'my store'\n")
    offered = summary.split("rule sets: thieves ")[1].splitlines()[0]
    assert len(thieves(*shlex.split(offered), "--format=json").json) == 64
    assert len(thieves(*run, "--format=json").json) == 64


def test_the_summary_is_about_the_game_that_was_asked_for():
    grid = ["--grid=groups=true,false", "--grid=columns=10,1,2,3,4,5,6,7,8,9,11,12,13,14,15,16"]
    run = ["run", "--rules=josephine", "--strategy=tap", "--strategy=greedy", *grid, "--deals=1"]
    assert thieves(*run).out.split()[0] == "Josephine"


def test_the_time_left_allows_for_slow_strategies():
    study = load_study(None, ["robie"], ["greedy", "expert"], 100, None, (), (), None, None)
    shares = {
        strategy.name: 100 * share for (_, strategy), share in game_shares(study.requests).items()
    }
    assert sum(shares.values()) == pytest.approx(1)
    assert shares["expert"] > 0.99


def caveats(games, deals=0, unknown=0):
    """The commands offered for a store in which each player wins half, and half is winnable."""
    rows = [("robie", name, "solver" in name, count, count // 2) for name, count in games.items()]
    rates = pl.DataFrame(rows, ["rules", "strategy", "peeks", "games", "wins"], orient="row")
    rates = rates.with_columns(**share_columns("win_rate", "wins", "games"))
    won, most = deals // 2, deals // 2 + unknown
    counts = {"deals": deals, "winnable": won, "unwinnable": deals - most, "unknown": unknown}
    verdicts = pl.DataFrame({"rules": "robie", **counts, "most": most}).filter(pl.col("deals") > 0)
    ends = share_columns("at_least", "winnable", "deals"), share_columns("at_most", "most", "deals")
    verdicts = verdicts.with_columns(**ends[0] | ends[1] | {"low": ends[0]["low"]})
    return [" ".join(line.caveat.command) for line in run_headlines(rates, verdicts) if line.caveat]


def test_a_rough_figure_has_a_command_after_which_it_is_no_longer_rough():
    assert caveats({"planner": 400, "solver": 100}, deals=100, unknown=40) == [
        "run --strategy solver+deep=true --deals 1000 --rules robie",
        "run --strategy planner --strategy expert --deals 2000 --rules robie",
    ]
    played = {"planner": 2000, "expert": 2000, "solver": 100, "solver+deep=true": 1000}
    assert caveats(played, deals=1000, unknown=4) == []


def test_no_command_is_offered_that_would_play_nothing():
    assert caveats({"solver+deep=true": 1000}, deals=1000, unknown=300) == []
    assert caveats({"solver+deep=true": 1000, "solver": 5000}, deals=5000, unknown=2000) == [
        "run --strategy solver+deep=true --deals 5000 --rules robie"
    ]


def test_the_command_for_a_rough_option_effect_settles_it():
    def effect():
        [line] = [h for h in headlines(connect()) if (h.rules, h.analysis) == wanted]
        return line

    wanted = TINY, "option_effects"
    thieves("run", f"--rules={TINY}", "--strategy=greedy", "--vary=redeals=2", "--deals=60")
    thieves(*effect().caveat.command)
    assert effect().caveat is None
    assert "On the 2,000 deals" in effect().sentence


def test_the_best_player_is_named_with_any_that_has_a_higher_rate_on_fewer_deals():
    run = "run", "--rules=robie+ranks=11"
    thieves(*run, "--strategy=greedy", "--deals=2k")
    thieves(*run, "--strategy=planner", "--deals=1")
    sentence = headlines(connect())[0].sentence
    assert "were won by greedy" in sentence
    assert sentence.endswith("planner may be better: it won 100%, but of only 1 deal.")
