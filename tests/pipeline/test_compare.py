import numpy as np
import polars as pl
import pytest
from scipy import stats

from pipeline import compare, connect
from pipeline.statistics.intervals import paired_columns
from sim import Position, play
from tests.commands import thieves


def test_sides_meet_on_the_deals_that_both_played():
    thieves("run", "--rules=robie", "--strategy=tips", "--deals=300")
    thieves("run", "--rules=robie", "--strategy=greedy", "--deals=300", "--first-seed=100")
    [row] = compare(connect(), ("Robie", "TIPS"), ("forty-thieves+depth=0", "greedy")).to_dicts()

    games = {
        n: [play(Position.deal("robie", n), s) for s in ("tips", "greedy")] for n in range(100, 300)
    }
    won = np.array([[game.won for game in pair] for pair in games.values()])
    assert (row["deals"], row["both"]) == (200, won.all(axis=1).sum())
    assert [row["first_only"], row["second_only"]] == list(won.sum(axis=0) - row["both"])
    assert row["difference"] == pytest.approx(won[:, 0].mean() - won[:, 1].mean())
    home = np.array([[game.positions()[-1].home for game in pair] for pair in games.values()])
    interval = stats.ttest_rel(*home.T).confidence_interval()
    assert (row["home_low"], row["home_high"]) == pytest.approx(interval)

    assert {example["winner"] for example in row["examples"]} == {"first", "second"}
    for example in row["examples"]:
        (first, second), ply = games[example["seed"]], example["ply"]
        assert (first.won, second.won) == (example["winner"] == "first", not first.won)
        assert first.moves[: ply - 1] == second.moves[: ply - 1]
        parting = first.moves[ply - 1], second.moves[ply - 1]
        assert (example["first_move"], example["second_move"]) == parting
        assert parting[0] != parting[1]


def simulated(deals, first_only, second_only, times=4000):
    rest = 1 - first_only - second_only
    draws = np.random.default_rng(1).multinomial(deals, [first_only, second_only, rest], times)
    counts = {"deals": deals, "both": 0, "first_only": draws[:, 0], "second_only": draws[:, 1]}
    return pl.DataFrame(counts).with_columns(**paired_columns())


@pytest.mark.parametrize(
    ("deals", "first", "second"), [(200, 0.1, 0.05), (50, 0.3, 0.3), (20_000, 0.002, 0.001)]
)
def test_the_paired_interval_covers_at_95_percent(deals, first, second):
    trials, truth = simulated(deals, first, second), first - second
    assert 0.94 < ((trials["low"] <= truth) & (truth <= trials["high"])).mean() < 0.97


def test_the_deals_said_to_be_needed_settle_it_four_times_in_five():
    seen = pl.DataFrame({"deals": 400, "both": 0, "first_only": 28, "second_only": 20})
    [row] = seen.with_columns(**paired_columns()).to_dicts()
    assert not row["settled"]
    assert 0.76 < simulated(400 + row["more_deals"], 0.07, 0.05)["settled"].mean() < 0.84


def test_the_command_plays_what_is_missing_and_says_whether_it_is_settled():
    rules = "--rules=forty-thieves+redeals=2", "--rules=forty-thieves", "--strategy=tips"
    assert "by tips under forty-thieves. Add --deals" in thieves("compare", *rules, code=2).err
    assert "Not settled" in thieves("compare", *rules, "--deals=1").out
    text = thieves("compare", *rules, "--deals=500").out
    assert "Settled: forty-thieves+redeals=2 wins more often" in text
    assert thieves(*text.split("the first of these: thieves ")[1].split()).out
    assert thieves("compare", *rules, "--format=json").json["deals"] == 500
    assert len(thieves("compare", *rules, "--format=csv").out.splitlines()) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--strategy=tips"], "Give --strategy twice"),
        (["--strategy=tips", "--strategy=Tips"], "Both sides have the same"),
        (["--strategy=tips", "--strategy=gredy"], "Did you mean 'greedy'?"),
    ],
)
def test_bad_comparisons_are_refused(store, flags, message):
    assert message in thieves("compare", *flags, data=store, code=2).err


def test_a_tip_that_a_game_lacks_is_refused_although_another_game_has_stored_it():
    sides = "--strategy=tips", "--strategy=tips+hold_space=false", "--deals=2"
    thieves("compare", *sides)
    assert "advice for Forty Thieves" in thieves("compare", "--rules=spider", *sides, code=2).err
