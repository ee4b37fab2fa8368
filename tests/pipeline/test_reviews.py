"""Stored reviews, and the analyses of them."""

import shutil
from collections import Counter
from dataclasses import replace

import pytest

import pipeline
from pipeline import connect, load_game
from pipeline.analyses.games import list_games
from pipeline.analyses.queries import Pairing
from pipeline.analyses.reviews import stored_review
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.study.loading import load_study
from pipeline.tasks.running.plan import planned
from sim import review
from tests.commands import thieves
from tests.stores import SMALL, contents, files, flip_a_bit, import_sample, runs

PAIRING = f"--rules={SMALL}", "--strategy=greedy"
VIEWS = "select * exclude run from reviews", "from imported_reviews"
pytestmark = pytest.mark.usefixtures("few_playouts")


def test_the_first_losses_are_reviewed_once_and_the_analyses_add_them_up():
    thieves("run", *PAIRING, "--deals=30")
    assert "Reviewed 3 " in thieves("review", *PAIRING, "--games=3").err
    printed = thieves("review", *PAIRING, "--games=8")
    assert "Reviewed 5 " in printed.err
    assert "Which mistakes cost most?" in printed.out
    assert runs("reviews, postmortems") == [(0, 0), (3, 0), (5, 0)]

    connection, result = connect(), pipeline.review(SMALL, "greedy", games=8)
    seeds = connection.sql("select seed from games where not won order by 1 limit 8").pl()["seed"]
    stored = {seed: stored_review(connection, SMALL, "greedy", seed) for seed in seeds}
    assert stored == {seed: review(load_game(seed, SMALL, "greedy")) for seed in seeds}
    outcomes = Counter(found.outcome for found in stored.values())
    assert dict(result.review_outcomes["outcome", "games"].rows()) == outcomes
    assert result.reviewed == 0

    mistakes = [(seed, m) for seed, found in stored.items() for m in found.mistakes]
    assert result.costly_mistakes["mistakes"].sum() == len(mistakes) > 0
    for row in result.costly_mistakes.to_dicts():
        kind = [row["kind"], row["aim"]]
        alike = [(seed, m.cost) for seed, m in mistakes if [m.kind, m.aim] == kind]
        assert row["low"] < row["cost"] == pytest.approx(sum(c for _, c in alike) / 8)
        listed = list_games(connection, Pairing(SMALL, "greedy"), {"mistake": kind}, 99)
        assert set(listed.first_games["game"]) == set(row["seeds"]) == {seed for seed, _ in alike}


def test_a_stored_review_asks_the_solver_even_where_some_cards_were_never_seen():
    rules = "forty-thieves+ranks=7+columns=2+depth=6+face_down=5"
    pipeline.run(rules=rules, strategies="greedy", deals=1)
    pipeline.review(rules, "greedy")
    fair = review(load_game(0, rules, "greedy"))
    assert fair.outcome != "deal"
    assert stored_review(connect(), rules, "greedy", 0) == replace(fair, outcome="deal")


def test_reviews_are_copied_merged_listed_again_and_removed_with_their_import(tmp_path):
    thieves("run", *PAIRING, "--deals=9")
    import_sample("data", SMALL)
    thieves("review", *PAIRING, "--games=3")
    assert "Lost by" in thieves("review", "--imported=site", "--games=3").out
    before = contents(views=VIEWS)
    assert [count for count, _ in before] == [3, 3]
    assert [pipeline.sync("data", "copy").reviews for _ in range(2)] == [6, 0]
    assert contents("copy", VIEWS) == before

    flip_a_bit(files("reviews")[0])
    assert "Some reviews were set aside" in thieves("verify", "--repair", code=1).err
    pipeline.sync("copy", "data")
    thieves("prune", "--rewrite")
    assert len(files("reviews")) == 1
    shutil.copy("data/catalog.json", "data/store.json")
    thieves("verify", "--repair")
    assert contents(views=VIEWS) == before

    thieves("import", "--remove", "--name=site")
    assert contents(views=VIEWS)[1] == (0, None)


def test_the_refining_run_reviews_every_level_under_every_option_and_every_import():
    import_sample("data", SMALL)
    study = planned(load_study("nightly"), False, Snapshot.take(Folder()))
    asked = {(r.rules.label, r.strategy.label) for r in study.examinations if r.kind == "reviews"}
    assert {
        (SMALL, "imported:site"),
        ("robie+redeals=1", "planner+effort=1"),
        ("spider", "tips"),
    } <= asked


@pytest.mark.parametrize("level", ["beginner", "casual", "strong"])
def test_output_calls_a_level_by_its_name(level):
    pairing = f"--rules={SMALL}", f"--strategy={level}"
    for command in (
        ("run", *pairing, "--deals=40", "--vary=draw"),
        ("compare", *pairing, "--strategy=greedy", "--deals=40"),
        ("analyse", "causes", *pairing),
        ("analyse", "option-effects", *pairing),
        ("replay", "0", *pairing),
        ("postmortem", *pairing, "--games=1", "--budget=1k"),
    ):
        text = "".join(thieves(*command))
        assert level in text
        assert "planner" not in text
        assert "tips" not in text
