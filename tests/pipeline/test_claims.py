from dataclasses import replace
from math import inf
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl
import pytest
from scipy import stats

from pipeline import claims, compare, connect
from pipeline.analyses.advice import verdict
from pipeline.statistics.evidence import Median, Share
from pipeline.statistics.intervals import critical_z
from pipeline.statistics.sample_sizes import Z_95
from sim import Strategy
from sim.strategies.registry import BUILT_INS
from tests.commands import thieves
from tests.stores import forge

STUDY = """
rules = "robie"
[strategies]
greedy = 3000
tips = 3000
"tips+free_twins=false" = 100
"planner+effort=1" = 600
"tips+hold_space=false" = 3000
planner = 60
"planner+hold_space=true" = 60
"planner+peek=1" = 20
"""


def test_verdicts_come_from_the_store():
    assert set(claims(connect())["verdict"]) == {"not settled"}
    Path("study.toml").write_text(STUDY)
    thieves("run", "study.toml")
    connection = connect()
    table = claims(connection)
    assert set(BUILT_INS["tips"].parameters) < set(table["topic"])
    rows = {(r["topic"], r["strategy"]): r for r in table.filter(rules="robie").to_dicts()}

    held = rows["hold_space", "tips"]
    [alone] = compare(connection, ("robie", "tips"), ("robie", "tips+hold_space=false")).to_dicts()
    assert held["effect"] == alone["difference"]
    widening = (held["high"] - held["low"]) / (alone["high"] - alone["low"])
    assert widening == pytest.approx(stats.norm.isf(0.025 / len(table)) / Z_95)

    idle = rows["free_twins", "tips"]
    assert (idle["verdict"], idle["effect"]) == ("not settled", 0)
    assert set(table.filter(verdict="not settled")["command"]) == {"thieves refine"}
    assert rows["tapping", "planner"]["compared"] == ["planner", "planner+taps=true"]
    assert rows["robie_half", "greedy"]["verdict"] == "contradicted"

    won = "select seed from games where won and strategy = ?"
    wins = {s: set(connection.execute(won, [s]).fetchall()) for s in ("planner", "greedy")}
    assert rows["robie_skill", "planner"]["effect"] == len(wins["planner"] - wins["greedy"]) / 60
    for topic, better in [("hold_space", "planner+hold_space=true"), ("peek_1", "planner+peek=1")]:
        [alone] = compare(connection, ("robie", better), ("robie", "planner")).to_dicts()
        assert rows[topic, "planner"]["effect"] == alone["difference"]
        assert rows[topic, "planner"]["count"] == alone["deals"]
    assert rows["robie_half", "planner+effort=1"]["verdict"] == "supported"
    assert "It holds for a casual player, but not" in thieves("analyse", "claims").out


@pytest.mark.parametrize(
    ("interval", "target", "expected"),
    [
        ((0.01, 0.02), (0, inf), "supported"),
        ((-0.01, 0.02), (0, inf), "not settled"),
        ((-0.02, -0.01), (0, inf), "contradicted"),
        ((0.45, 0.65), (0.4, 0.6), "not settled"),
        ((0.61, 0.65), (0.4, 0.6), "contradicted"),
    ],
)
def test_a_verdict_needs_the_whole_interval(interval, target, expected):
    assert verdict(interval, target) == expected


def test_each_comparison_of_wins_is_of_one_player_changed_in_one_thing():
    for pair in claims(connect()).filter(unit="difference")["compared"]:
        first, second = map(Strategy.parse, pair)
        assert first.name == second.name
        assert len(first.parameters.items() - second.parameters.items()) == 1


def test_a_median_has_the_interval_of_scipy_and_bounds_only_widen_it():
    values = np.random.default_rng(0).permutation(61).tolist()
    expected = stats.quantile_test(values, q=30).confidence_interval()
    assert Median(values, values, 99).interval(Z_95) == tuple(expected)
    assert Median(values, [v + 5 for v in values], 99).interval(Z_95) == (
        expected[0],
        expected[1] + 5,
    )
    assert Median([3], [3], 99).interval(Z_95) == (0, 99)


def test_many_intervals_hold_at_once_95_times_in_100():
    z, hits = critical_z(20), np.random.default_rng(2).binomial(500, 0.3, (20_000, 20))
    ends = {n: Share(500, int(n)).interval(z) for n in np.unique(hits)}
    held = [all(ends[n][0] <= 0.3 <= ends[n][1] for n in row) for row in hits]
    assert 0.94 < np.mean(held) < 0.97


def test_a_tip_that_changes_no_move_has_no_effect_and_a_tiny_effect_is_settled():
    def claim():
        return claims(connect()).filter(rules="robie", topic="free_twins").row(0, named=True)

    players = "--strategy=tips", "--strategy=tips+free_twins=false"
    thieves("run", "--rules=robie", *players, "--deals=10k", "--keep-moves=0")
    assert (claim()["verdict"], claim()["command"]) == ("no effect", None)
    first = pl.col("seed") == 0
    changed = {"won": pl.col("won") ^ first, "line": pl.when(first).then(b"").otherwise("line")}
    forge("games", lambda r: r.with_columns(**changed), chosen=lambda s: "twins" in s.source_key)
    assert (claim()["verdict"], abs(claim()["effect"])) == ("too small to matter", 1 / 10_000)


def test_forty_cards_earlier_is_judged_on_the_games_that_had_a_fatal_move():
    thieves("run", "--strategy=planner", "--deals=12")
    thieves("postmortem", "--games=5", "--budget=1")
    is_dealt_lost = pl.int_range(pl.len()) < 4
    found = {
        "last_winnable_ply": pl.when(~is_dealt_lost).then(9),
        "first_lost_ply": pl.when(is_dealt_lost).then(0).otherwise(10),
    } | dict.fromkeys(["least_drawn_after", "most_drawn_after"], 40 + 24 * is_dealt_lost)
    forge("postmortems", lambda rows: rows.with_columns(**found))
    [row] = claims(connect()).filter(topic="lost_early").to_dicts()
    assert (row["count"], row["effect"], row["effect_at_most"]) == (1, 40, 40)


def test_games_of_an_earlier_version_keep_their_verdicts_and_their_level():
    with mock.patch.dict(BUILT_INS, tips=replace(BUILT_INS["tips"], version=1)):
        players = "--strategy=tips", "--strategy=tips+move_first=false"
        thieves("run", "--rules=robie", "--vary=columns=11", *players, "--deals=2k")
    [row] = (
        claims(connect()).filter(rules="robie", topic="move_first", strategy="tips@1").to_dicts()
    )
    assert (row["verdict"], row["count"]) == ("supported", 2000)
    levels = thieves("analyse", "option-levels", "--rules=robie")
    assert "(2,000 deals by tips@1)" in levels.out
    assert "--strategy average" in levels.err
