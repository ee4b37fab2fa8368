from statistics import median_low

import polars as pl
import pytest

import pipeline
from pipeline.analyses.games import list_games
from pipeline.analyses.queries import Pairing
from pipeline.presentation.cells import share_column
from pipeline.presentation.findings import headlines
from pipeline.presentation.registry import ANALYSES
from pipeline.statistics.intervals import range_columns
from pipeline.store.places import Folder
from pipeline.store.writer import locked
from pipeline.tasks.workbench import describing, designing
from sim import InputError, Rules
from sim.rules import presets, rules_in_words
from tests.commands import thieves
from tests.stores import runs

SHORT = "forty-thieves+ranks=7+columns=5+depth=3"


@pytest.fixture
def wide_margins(monkeypatch):
    monkeypatch.setattr(describing, "_MARGINS", dict.fromkeys(describing._MARGINS, 0.15))


@pytest.fixture
def small_samples(monkeypatch):
    confirming = designing._CONFIRMING._replace(games=(400, 800), solved=(20, 40))
    monkeypatch.setattr(designing, "_CONFIRMING", confirming)
    monkeypatch.setattr(designing, "_SCREENING", designing._Stage(10**9, (100,), (8,)))
    monkeypatch.setattr(designing, "_ENOUGH", 2)


@pytest.mark.usefixtures("wide_margins")
def test_a_fact_sheet_plays_what_the_store_lacks_and_agrees_with_the_stored_games():
    sheet = pipeline.describe(SHORT, time_limit="10m", progress=False)
    assert sheet["level"].to_list() == ["beginner", "casual", "average", "strong", "perfect"]
    assert sheet["is_precise"].all()
    connection = pipeline.connect()
    for row in sheet.head(4).to_dicts():
        games = connection.sql("from games where strategy = ?", params=[row["strategy"]]).pl()
        assert row["win_rate"] == pytest.approx(games["won"].mean())
        assert row["win_moves"] == median_low(games.filter("won")["moves"])
        assert row["dead_end"] in games["cause"].drop_nulls().mode()
    assert sheet["win_rate"][-1] == pipeline.winnability(connection)["at_least"].item()

    before, printed = runs("run"), " ".join(thieves("describe", SHORT).out.split())
    assert runs("run") == before
    assert f"Difficulty: {sheet['difficulty'][0].capitalize()}." in printed
    assert f"about {sheet['win_moves'][2]} moves" in printed
    assert "Each suit has 7 ranks." in printed
    assert " ".join(thieves("describe", f"--rules={SHORT}").out.split()) == printed
    assert "one rule set" in thieves("describe", SHORT, "--rules=robie", code=2).err


@pytest.mark.usefixtures("wide_margins")
def test_a_fact_sheet_is_given_while_another_run_has_the_store():
    with locked(Folder(), "run"):
        result = thieves("describe", SHORT, "--for=10m", "--format=json")
    assert "will not be kept" in result.err
    assert all(row["games"] for row in result.json)


def test_the_rules_in_words_tell_every_preset_from_every_other():
    words = {rules_in_words(rules): rules for rules in presets().values()}
    assert set(words.values()) == set(presets().values())
    assert "start with 1, 2, 3, 4, 5, 6 and 7 cards" in rules_in_words(Rules.parse("klondike"))
    assert "The stock starts with 24 cards" in rules_in_words(Rules.parse("klondike"))


@pytest.mark.usefixtures("small_samples")
def test_rules_that_a_search_finds_meet_the_goal_in_a_fresh_run():
    goal = "--level=beginner", "--win-rate=35-65", "--winnable=60", "--length=50-200"
    vary = "--vary=columns", "--vary=cells=1,2", "--vary=draw"
    found = thieves("design", f"--rules={SHORT}", *goal, *vary, "--format=json").json
    order = [(row["fit"] != "sure", len(row["changes"].split())) for row in found]
    assert order == sorted(order)
    best = found[0]
    assert {c.partition("=")[0] for c in best["changes"].split()} <= {"columns", "cells", "draw"}
    assert best["winnable"] >= 0.6
    assert 50 <= best["win_moves"] <= 200
    fresh = pipeline.run(rules=best["rules"], strategies="beginner", deals=2000, progress=False)
    assert 0.35 <= fresh.win_rates["win_rate"].item() <= 0.65


@pytest.mark.usefixtures("small_samples")
def test_a_game_that_already_meets_the_goal_comes_first_and_a_hopeless_goal_finds_nothing():
    search = {"level": "beginner", "vary": "take_back", "progress": False}
    assert pipeline.design(SHORT, win_rate=(0, 0.9), **search)["rules"][0] == SHORT
    assert pipeline.design(SHORT, win_rate="95-100", **search).is_empty()
    hopeless = thieves("design", f"--rules={SHORT}", "--win-rate=99-100", "--vary=draw", code=1)
    assert f"The nearest was {SHORT}, where average won" in hopeless.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"win_rate": "25"}, "must be a range"),
        ({"win_rate": "0.2-0.3"}, "fractions or percentages"),
        ({"level": "perfect"}, "level"),
        ({"winnable": "5-10"}, "more deals than can be won"),
        ({"length": "long"}, "like 150-250"),
        ({"vary": "colums"}, "Did you mean 'columns'?"),
        ({"vary": "columns=99"}, "from 1 to 16"),
        ({"vary": {"depth": list(range(102))}}, "100 values"),
    ],
)
def test_a_bad_goal_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        pipeline.design(**{"win_rate": "20-30"} | arguments)


def test_rules_whose_deals_were_all_proved_unwinnable_are_not_found_possible():
    hopeless = "forty-thieves+ranks=7+columns=2+depth=20+spaces=none"
    thieves("run", f"--rules={hopeless}", "--strategy=solver", "--strategy=tips", "--deals=6")
    assert pipeline.winnability(pipeline.connect())["unwinnable"].item() == 6
    assert pipeline.find_rules(pipeline.connect(), 0.2, 0.3).is_empty()
    assert len(pipeline.find_rules(pipeline.connect(), 0, 0.3)) == 2


def test_each_deal_that_is_proved_winnable_is_listed_with_a_win():
    players = "--strategy=solver+budget=1", "--strategy=planner"
    thieves("run", f"--rules={SHORT}", *players, "--deals=30")
    connection = pipeline.connect()
    count, games = list_games(connection, Pairing(SHORT, ""), {"verdict": "winnable"}, 100)
    assert count == pipeline.winnability(connection)["winnable"].item()
    assert count > pipeline.win_rates(connection, SHORT, "solver+budget=1")["wins"].item()
    assert all(
        pipeline.load_game(seed, SHORT, strategy).won
        for seed, strategy in games.select("seed", "strategy").rows()
    )
    assert "solver proved" not in str(headlines(connection)[0])


def test_levels_sort_by_the_figure_shown_and_perfect_play_is_never_below_another_level():
    def row(beginner, won, deals):
        counts = pl.DataFrame({"won": [won], "deals": [deals]})
        shares = range_columns(pl.col("won"), pl.col("won"), pl.col("deals"))
        perfect = counts.select("deals", **shares).row(0, named=True)
        rate = {"strategy": "tips", "games": 1000, "win_rate": beginner, "low": 0, "high": 0.1}
        return {f"perfect_{key}": value for key, value in perfect.items()} | {
            f"beginner_{key}": value for key, value in rate.items()
        }

    column = ANALYSES["option_levels"].columns["perfect"]
    rows = [row(0.02, 0, 8), row(0, 0, 100), row(0, 60, 100), row(0, 99, 100), row(0, 1, 2)]
    shown = [column.text(each).partition(" (")[0] for each in rows]
    assert shown == ["at least 2.0%", "under 4%", "60%", "99%", "too few games yet"]
    assert [column.sort_key(each) for each in rows] == [2, 4, 60, 99, None]
    shares = share_column("part", "whole")
    assert shares.sort_key({"part": 88, "whole": 100}) < shares.sort_key({"part": 8, "whole": 8})
