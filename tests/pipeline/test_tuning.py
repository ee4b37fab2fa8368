import tomllib
from pathlib import Path

import pytest

from sim import Strategy
from tests.commands import InProcess, thieves

RULES = "robie+ranks=8+columns=6"
POOR = 'strategy = "planner"\neffort = 2\n[weights]\nwaste = [200, 200]\n'
TUNE = "tune", f"--rules={RULES}", "--strategy=poor.toml", "--weight=waste", "--step=3"


def test_tuning_mends_a_poor_weight_and_reports_what_a_run_then_finds():
    Path("poor.toml").write_text(POOR)
    [row] = thieves(*TUNE, "--games=2400", "--deals=200", "--format=json").json
    assert row["low"] > 0
    assert not Path("data").exists()
    tuned = Strategy.parse("tuned.toml")
    assert tuned.overrides == (("effort", 2),)

    Path("study.toml").write_text(f'rules = "{RULES}"\nstrategies = ["tuned.toml", "poor.toml"]')
    rates = thieves("run", "study.toml", "--deals=200", "--format=json").json
    assert [rate["win_rate"] for rate in rates] == [row["tuned_rate"], row["start_rate"]]


def test_a_mix_of_rule_sets_is_compared_with_the_strategy_as_it_plays_each():
    flags = "--rules=forty-thieves", "--rules=robie", "--strategy=planner+effort=1", "--deals=100"
    rows = thieves("tune", *flags, "--games=480", "--format=json").json
    rates = thieves("run", *flags, "--format=json").json
    assert {r["rules"]: r["start_rate"] for r in rows} == {r["rules"]: r["win_rate"] for r in rates}


def test_tuning_shares_no_seed_with_its_report_and_repeats_on_any_workers(monkeypatch):
    Path("poor.toml").write_text(POOR)
    results, played = InProcess.results, []

    def watched(pool, jobs, deadline):
        jobs = list(jobs)
        played.extend(filter(None, (job.argument(range) for job in jobs)))
        return results(pool, jobs, deadline)

    monkeypatch.setattr(InProcess, "results", watched)
    thieves(*TUNE, "--games=960", "--deals=10", "--first-seed=5")
    assert set(played) == {range(2**62, 2**62 + 20), range(2**62 + 20, 2**62 + 40), range(5, 15)}

    tuned = Strategy.parse("tuned.toml")
    weights = (tomllib.loads(Path(f).read_text())["weights"] for f in ("tuned.toml", "poor.toml"))
    assert next(weights) != next(weights)
    thieves(*TUNE, "--games=960", "--deals=1", "--overwrite", "--workers=2")
    assert Strategy.parse("tuned.toml") == tuned


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--strategy=tips", "Name planner or expert"),
        ("--games=10", "One generation takes 480 games"),
        ("--weight=homme", "Did you mean 'home'?"),
        ("--weight=face_down", "changes no game"),
        (f"--first-seed={2**62 - 1}", "are for tuning"),
        ("--out=tuned.txt", "ends in .toml"),
        ("--out=nowhere/t.toml", "no folder"),
        ("--out=mine.toml", "add --overwrite"),
    ],
)
def test_bad_requests_are_refused(flag, message):
    Path("mine.toml").write_text("kept")
    assert message in thieves("tune", flag, code=2).err
    assert Path("mine.toml").read_text() == "kept"
