"""What a new user is told: the end of a run, its time left, and which figures are still rough."""

import re
import shlex

import polars as pl
import pytest

from pipeline import connect
from pipeline.presentation.findings import headlines, run_headlines
from pipeline.statistics.intervals import range_columns
from pipeline.study.loading import load_study
from pipeline.tasks.running.plan import game_shares
from sim import Position, play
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


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((1, 1, 0), "Too few games yet to say"),
        ((15, 9, 1), "About 6 deals in 10 can be won with every card known (15 of the 24 solved"),
        ((34, 2, 64), "At least 34% of deals"),
        ((667, 330, 3), "67% of deals"),
    ],
)
def test_the_winnable_share_is_one_figure_that_says_if_it_is_rough(counts, words):
    tally = dict(zip(("winnable", "unwinnable", "unknown"), counts, strict=True))
    verdicts = pl.DataFrame({"rules": "robie", "deals": sum(counts), **tally})
    won = pl.col("winnable")
    verdicts = verdicts.with_columns(**range_columns(won, won + pl.col("unknown"), pl.col("deals")))
    rates = pl.DataFrame(
        {"rules": "robie", "strategy": "solver", "peeks": True, "low": 0, "high": 1, "games": 1}
    )
    [headline] = map(str, run_headlines(rates, verdicts))
    assert headline.startswith(words)
    assert headline.endswith("Still counting.") == (sum(counts) < 1000)


def test_no_table_shows_a_range_that_says_nothing():
    lost = next(n for n in range(99) if not play(Position.deal(TINY, n), "tap").won)
    run = "run", f"--rules={TINY}", "--vary=redeals=1", "--deals=2", f"--first-seed={lost}"
    thieves(*run, "--strategy=tips", "--strategy=tap", "--strategy=solver+budget=1")
    thieves("postmortem", f"--rules={TINY}", "--strategy=tap", "--budget=1")
    for name in ("win-rates", "winnability", "option-effects", "option-levels", "loss-timing"):
        table = " ".join(thieves("analyse", name, f"--rules={TINY}").out.split())
        assert "too few" in table
        ranges = re.findall(r"([\d.]+)% to ([\d.]+)%", table)
        assert all(float(high) - float(low) <= 50 for low, high in ranges), table


def test_the_best_player_is_named_with_any_that_has_a_higher_rate_on_fewer_deals():
    run = "run", "--rules=robie+ranks=11"
    thieves(*run, "--strategy=greedy", "--deals=2k")
    thieves(*run, "--strategy=planner", "--deals=1")
    sentence = headlines(connect())[0].sentence
    assert "were won by greedy" in sentence
    assert sentence.endswith("planner may be better: it won 100%, but of only 1 deal.")
