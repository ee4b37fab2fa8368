import csv
import json
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from pipeline.tasks import exporting as search
from pipeline.tasks.calendars import Calendar
from sim import Position, Rules, play, solve
from sim.game import positions_along
from tests import reference
from tests.commands import thieves

RULES = "forty-thieves+ranks=7+columns=5+depth=3"
EXPORT = "export", f"--rules={RULES}"


def test_deals_are_won_by_their_solutions_and_graded_as_documented():
    deals = thieves(*EXPORT, "--deals=25", "--format=json").json
    assert len(deals) == 25
    assert {deal["grade"] for deal in deals} == {"easy", "medium", "hard"}
    options = Rules.parse(RULES).to_dict()
    for deal in deals:
        assert deal["position"] == reference.deal(options, int(deal["seed"]))
        assert reference.is_won(reference.replay(options, deal["position"], deal["moves"])[-1])
        start = Position.deal(RULES, deal["seed"])
        winners = [name for name in ("tap", "greedy", "tips", "planner") if play(start, name).won]
        assert deal["won_by"] == winners
        score = deal["difficulty"]
        assert deal["grade"] == ("easy" if score < 50 else "medium" if score < 85 else "hard")
        assert score <= 20 if {"tap", "greedy"} & set(winners) else score >= 20
    seeds = range(int(deals[-1]["seed"]) + 1)
    winnable = [seed for seed in seeds if solve(Position.deal(RULES, seed)).moves]
    assert [int(deal["seed"]) for deal in deals] == winnable
    assert "could not decide" in thieves(*EXPORT, "--deals=5", "--budget=1").err
    chosen = thieves(
        *EXPORT, "--deals=3", "--difficulty=10-90", "--sort=difficulty", "--format=json"
    )
    in_range = [deal for deal in deals if 10 <= deal["difficulty"] <= 90][:3]
    assert chosen.json == sorted(in_range, key=lambda deal: deal["difficulty"])
    hard = thieves(*EXPORT, "--deals=1", "--grade=Hard", "--format=json", "--workers=1").json
    assert hard == [deal for deal in deals if deal["grade"] == "hard"][:1]


def test_every_format_holds_the_same_deals_and_no_reader_rounds_a_seed():
    for kind in ("csv", "json", "parquet"):
        thieves(*EXPORT, "--deals=2", f"--first-seed={2**53 + 1}", f"--out=deals.{kind}")
    exact = pl.read_parquet("deals.parquet").to_dicts()
    from_json = json.loads(Path("deals.json").read_text())
    assert from_json == [deal | {"seed": str(deal["seed"])} for deal in exact]
    for row, deal in zip(
        csv.DictReader(Path("deals.csv").read_text().splitlines()), exact, strict=True
    ):
        assert not row["seed"].isdigit()
        assert Position.deal(row["rules"], row["seed"]).to_dict() == json.loads(row["position"])
        assert (int(row["seed"]), row["moves"].split()) == (deal["seed"], deal["moves"])


@pytest.mark.parametrize("rise", ["year", "week"])
def test_a_calendar_has_a_different_winnable_deal_for_each_day_in_even_steps(rise):
    thieves(*EXPORT, "--from=2028-02-21", "--deals=14", f"--rise={rise}", "--out=days.csv")
    days = pl.read_csv("days.csv", try_parse_dates=True)
    assert days["date"].to_list() == [date(2028, 2, 21) + timedelta(n) for n in range(14)]
    assert days["seed"].n_unique() == 14
    for seed, moves in days.select("seed", "moves").rows():
        assert positions_along(Position.deal(RULES, seed), moves.split())[-1].won
    for period in days["difficulty"].to_numpy().reshape(-1, 14 if rise == "year" else 7):
        assert list(period) == sorted(period)
        assert period[-1] - period[0] > 20
        even, step = np.linspace(period[0], period[-1], len(period), retstep=True)
        assert abs(period - even).max() <= max(step * 0.8, 2)


def test_a_calendar_stays_even_where_most_deals_are_hard():
    scores = dict(enumerate(100 - 80 * np.random.default_rng(0).random(3000) ** 3))
    calendar = Calendar(date(2028, 1, 1), "year")
    rising = np.array([scores[s] for s in calendar.assign(scores, calendar.days_in_year).values()])
    assert len(rising) == 366
    assert abs(rising - np.linspace(20, 100, 366)).max() < 3


def test_a_calendar_rises_across_the_gaps_between_clumps_of_scores():
    random = np.random.default_rng(0)
    clumps = random.choice(np.arange(2, 100, 8), 2000)
    scores = dict(enumerate(clumps + random.uniform(-2, 2, 2000)))
    rising = np.array(
        [scores[s] for s in Calendar(date(2027, 1, 1), "year").assign(scores, 365).values()]
    )
    assert abs(rising - np.linspace(0, 100, 365)).max() <= 100 / 20
    assert len(Calendar(date(2027, 1, 1), "week").assign(dict.fromkeys(range(9), 100), 9)) == 9


def test_a_hopeless_search_ends(monkeypatch):
    monkeypatch.setattr(search, "MAX_SEEDS_WITHOUT_A_DEAL", 30)
    error = thieves("export", "--rules=forty-thieves+columns=1+depth=99", code=1).err
    assert "Only 0 of 20 deals" in error
    monkeypatch.setattr(search, "_LEAST_CHOICE", 1)
    hopeless = "--rules=forty-thieves+columns=1+depth=99", "--from=today", "--deals=5"
    assert "Only 0 of 5 deals" in thieves("export", *hopeless, code=1).err


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--grade=eazy", "Did you mean 'easy'?"),
        ("--out=deals.xlsx", "End its name in .csv"),
        ("--format=parquet", "Add --out"),
        ("--difficulty=70-40", "must be a range within 0-100"),
        ("--from=01/02/2027", "year, month and day"),
        ("--from=2027-02-30", "year, month and day"),
        ("--rise=week", "Add --from"),
        ("--deals=1M", "from 1 to 100,000"),
    ],
)
def test_bad_requests_are_refused(flag, message):
    assert message in thieves("export", flag, code=2).err
