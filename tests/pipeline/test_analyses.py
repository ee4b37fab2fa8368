"""Each analysis against the same figures worked out from the rows of the views."""

import shlex
from collections import Counter

import polars as pl
import pytest
from scipy import stats

import pipeline
from pipeline import connect
from pipeline.presentation.registry import ANALYSES
from pipeline.study.loading import load_study
from sim import Rules, solve
from sim.families.thieves.options import OPTIONS
from tests.commands import thieves

BASE, REDEAL, WIDE = "forty-thieves", "forty-thieves+redeals=1", "forty-thieves+columns=12"
BOTH = Rules(columns=12, redeals=1).label


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    """The variants overlap the base on 200 deals."""
    data = tmp_path_factory.mktemp("analyses") / "data"
    thieves("run", "--strategy=tips", "--deals=300", data=data)
    variants = (f"--rules={rules}" for rules in (REDEAL, WIDE, BOTH))
    thieves("run", *variants, "--strategy=tips", "--deals=300", "--first-seed=100", data=data)
    return connect(data)


def games(connection, rules, shared=False):
    rows = connection.sql("from games order by seed").pl().filter(rules=rules)
    return rows.filter(pl.col("seed").is_between(100, 299)) if shared else rows


def wilson(hits, tries):
    return pytest.approx(tuple(stats.binomtest(hits, tries).proportion_ci(method="wilson")))


def test_option_effects_are_paired_on_the_overlap(connection):
    effects, base = pipeline.option_effects(connection), games(connection, BASE, shared=True)
    assert effects["option", "value", "base_value", "rules", "deals"].rows() == [
        ("columns", "12", "10", WIDE, 200),
        ("redeals", "1", "0", REDEAL, 200),
    ]
    for row in effects.iter_rows(named=True):
        ours = games(connection, row["rules"], shared=True)
        assert (row["win_rate"], row["base_rate"]) == (ours["won"].mean(), base["won"].mean())
        assert (row["low"], row["high"]) == wilson(ours["won"].sum(), 200)
        assert row["change"] == pytest.approx(ours["won"].mean() - base["won"].mean())
        home = stats.ttest_rel(ours["home"], base["home"]).confidence_interval()
        assert (row["home_low"], row["home_high"]) == pytest.approx(home)
        assert row["gained_seeds"] == ours["seed"].filter(ours["won"] & ~base["won"])[:8].to_list()


def test_a_grid_shows_what_two_options_add_together(connection):
    grid = pipeline.option_grid(connection, columns="Columns")
    assert grid["row_option", "column_option"].unique().rows() == [("redeals", "columns")]
    assert grid["rules"].to_list() == [BASE, WIDE, REDEAL, BOTH]
    rate = {r: games(connection, r, shared=True)["won"].mean() for r in grid["rules"]}
    extra = rate[BOTH] - rate[WIDE] - rate[REDEAL] + rate[BASE]
    assert grid["interaction"].to_list() == [None, None, None, pytest.approx(extra)]


def test_the_finder_grades_the_fit(connection):
    [row] = pipeline.win_rates(connection, BOTH).to_dicts()
    ranges = {
        "sure": (row["low"], row["high"]),
        "likely": (row["win_rate"], row["high"]),
        "possible": (row["high"] - 1e-6, row["high"]),
    }
    for fit, ends in ranges.items():
        assert pipeline.find_rules(connection, *ends)["rules", "fit"].row(0) == (BOTH, fit)
    assert pipeline.find_rules(connection, 0.99, 1).is_empty()


def test_losses_are_summed_up_and_shared_out(connection):
    lost = games(connection, BASE).filter(won=False)
    [row] = pipeline.dead_ends(connection, BASE).to_dicts()
    assert (row["losses"], row["blocked"]) == (len(lost), (lost["ending"] == "blocked").sum())
    assert row["never_a_space"] == lost["last_space_ply"].null_count()
    assert row["mean_last_home_ply"] == pytest.approx(lost["last_home_ply"].mean())
    last = pipeline.last_progress(connection).filter(event="empty column")
    assert dict(last["stock", "losses"].rows()) == Counter(lost["last_space_stock"])
    for row in last.drop_nulls().iter_rows(named=True):
        by_then = (lost["last_space_stock"].fill_null(99) >= row["stock"]).sum()
        assert (row["low"], row["high"]) == wilson(by_then, len(lost))
    for frame, key, column in [
        (pipeline.causes(connection, BASE), "cause", "cause"),
        (pipeline.blocking_ranks(connection, BASE), "rank", "key_rank"),
    ]:
        assert dict(frame[key, "losses"].rows()) == Counter(lost[column])
        for row in frame.iter_rows(named=True):
            assert (row["low"], row["high"]) == wilson(row["losses"], len(lost))
            assert (
                row["seeds"] == lost["seed"].filter(lost[column].eq_missing(row[key]))[:8].to_list()
            )


def test_causes_shift_on_the_same_deals(connection):
    ours, theirs = (games(connection, rules, shared=True)["cause"] for rules in (REDEAL, BASE))
    shifts = pipeline.cause_shifts(connection).filter(rules=REDEAL)
    assert set(shifts["cause"]) == {*ours, *theirs} - {None}
    for row in shifts.iter_rows(named=True):
        now, before = ((side == row["cause"]).sum() for side in (ours, theirs))
        assert (row["share"], row["base_share"]) == (now / ours.count(), before / theirs.count())
        assert row["change"] == pytest.approx((now - before) / 200)


def test_close_ups_read_the_first_games(connection):
    sample = f"rules = '{REDEAL}' and seed < 250"
    cards = connection.sql(f"select place, depth from wanted_cards where {sample}").fetchall()
    places = pipeline.wanted_places(connection, REDEAL, games=150)
    assert {
        (place, depth): n for place, depth, n in places["place", "depth", "cards"].rows()
    } == Counter(cards)

    draws = connection.sql(
        f"""select won, arg_min(moves.waste, ply) as waste
        from moves join (select rules, seed, won from games) using (rules, seed)
        where {sample} and kind = 'draw' and stock = 20 group by seed, won"""
    ).pl()
    paths = pipeline.trajectories(connection, REDEAL, games=150).filter(stock=20)
    assert paths["won", "covered"].rows() == [(True, 0.5), (False, 0.5)]
    for row in paths.iter_rows(named=True):
        waste = draws.filter(won=row["won"])["waste"]
        interval = stats.ttest_1samp(waste, 0).confidence_interval()
        assert (row["waste_low"], row["waste_high"]) == pytest.approx(interval)


def test_examples_fit_their_filters(connection):
    rows = games(connection, BOTH)
    shortest = pipeline.example_games(connection, BOTH, won=True, order="shortest", games=1)
    assert shortest["moves"].item() == rows.filter(won=True)["moves"].min()
    found = pipeline.example_games(connection, BOTH, cause="Under king", rank="a", games=999)
    assert (
        found["seed"].to_list()
        == rows.filter(cause="under-king", key_rank=1)["seed"].to_list()
        != []
    )


def test_no_cause_takes_four_losses_in_five(store):
    assert pipeline.causes(connect(store))["share"].max() < 0.8


@pytest.mark.parametrize("name", ANALYSES)
def test_an_empty_store_gives_the_same_columns_and_names_a_command(name, connection):
    assert getattr(pipeline, name)(connect()).schema == getattr(pipeline, name)(connection).schema
    result = thieves("analyse", name.replace("_", "-"), "--format=json")
    assert result.json == [] or name == "claims"
    assert any(
        f"thieves {command}" in result.err
        for command in ("run", "postmortem", "review", "import", "refine")
    )


def test_one_game_and_no_wins_give_sensible_answers_in_every_format(few_playouts):
    rules = (f"--rules={rules}" for rules in (BASE, REDEAL, BOTH))
    thieves("run", *rules, "--strategy=tap", "--deals=1")
    thieves("postmortem", "--strategy=tap", "--budget=1k")
    thieves("review", "--strategy=tap")
    [row] = pipeline.option_effects(connect()).to_dicts()
    assert (row["win_rate"], row["change"], row["settled"], row["home_low"]) == (0, 0, False, None)
    assert row["change_low"] < -0.5 < 0.5 < row["change_high"]
    for name in {name for name in ANALYSES if not name.startswith("imported")} - {
        "claims",
        "costly_mistakes",
        "find_rules",
        "winnability",
        "fatal_moves",
        "leaderboard",
        "option_levels",
        "run_history",
    }:
        command = "analyse", name.replace("_", "-"), "--strategy=tap"
        assert ANALYSES[name].question in thieves(*command).out
        text = thieves(*command, "--format=csv").out
        assert len(text.splitlines()) == len(thieves(*command, "--format=json").json) + 1
        assert "nan" not in text.lower()


@pytest.mark.parametrize(
    "asked",
    [
        "option-effects --rules klondike --strategy tap",
        "option-grid --rules robie --strategy tap --rows groups",
        "causes --rules lucas --strategy tap",
    ],
)
def test_the_command_named_does_supply_the_data(asked):
    advice = thieves("analyse", *asked.split(), data="my store").err
    thieves(*shlex.split(advice.split("some: thieves ")[1]), "--deals=3")
    assert thieves("analyse", *asked.split(), "--format=json", data="my store").json


def test_the_packaged_study_varies_every_option_for_both_games():
    rule_sets = {request.rules for request in load_study("options").requests}
    for depths in ({4}, {0, 2}):
        family = [rules for rules in rule_sets if rules.depth in depths]
        for option in OPTIONS.keys() - {"depth"}:
            assert len({getattr(rules, option) for rules in family}) > 1


def test_option_levels_give_each_level_its_own_player_and_no_other():
    players = "--strategy=tap", "--strategy=tips"
    thieves("run", "--rules=robie", "--vary=columns=11", *players, "--deals=300")
    thieves("run", "--rules=robie+columns=11", "--strategy=solver+budget=5k", "--deals=3")
    base, wide = pipeline.option_levels(connection := connect(), "robie").to_dicts()
    wins = pipeline.win_rates(connection, "robie+columns=11", "tips")["wins"].item()
    assert (wide["beginner_wins"], wide["average_wins"], wide["strong_wins"]) == (wins, None, None)
    assert (base["option"], base["perfect_deals"], wide["value"], wide["perfect_deals"]) == (
        None,
        None,
        "11",
        3,
    )


def test_levels_are_named_in_the_option_analysis_and_the_finder():
    levels = "--strategy=beginner", "--strategy=average"
    thieves("run", "--rules=robie", "--vary=columns=11", *levels, "--deals=40")
    _, wide = pipeline.option_levels(connection := connect(), "robie").to_dicts()
    for level in ("beginner", "average"):
        [rate] = pipeline.win_rates(connection, "robie+columns=11", level).to_dicts()
        assert wide[f"{level}_wins"] == rate["wins"]
        found = pipeline.find_rules(connection, 0, 1, level)
        assert found.select("strategy", "level").unique().rows() == [(rate["strategy"], level)]
    table = ANALYSES["option_levels"].table(pipeline.option_levels(connection, "robie"))
    assert table["strong"] == ["", ""]  # the best player that is stored does not stand in for it
    assert "not measurements of people" in thieves("analyse", "find-rules", "0-100").out


def test_true_dead_ends_are_the_solvers_verdicts_on_the_first_losses():
    thieves("run", "--vary=redeals=1", "--strategy=greedy", "--deals=60")
    frame = pipeline.true_dead_ends(connection := connect(), games=25)
    assert frame.select("option", "value", "losses").rows() == [
        (None, None, 25),
        ("redeals", "1", 25),
    ]
    names = {"unwinnable": "no_way_out", "winnable": "win_still_there", "unknown": "unknown"}
    for row in frame.to_dicts():
        lost = pipeline.example_games(connection, row["rules"], "greedy", won=False, games=25)
        ends = {
            s: pipeline.load_game(s, row["rules"], "greedy").positions()[-1] for s in lost["seed"]
        }
        verdicts = {seed: solve(end, 20_000).verdict for seed, end in ends.items()}
        for verdict, name in names.items():
            assert row[f"{name}_seeds"] == [s for s in verdicts if verdicts[s] == verdict]
            interval = stats.binomtest(row[name], 25).proportion_ci(method="wilson")
            assert (row[f"{name}_low"], row[f"{name}_high"]) == pytest.approx(tuple(interval))
    assert row["no_way_out"] > 0 < row["win_still_there"]
    for name, words in [("no_way_out", "no way out"), ("win_still_there", "a win still there")]:
        game = str(row[f"{name}_seeds"][0]), f"--rules={row['rules']}", "--strategy=greedy"
        assert words in thieves("replay", *game).out
