"""The one run that improves every figure."""

from pathlib import Path

import psutil

from pipeline import claims, connect
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.study.loading import load_study
from pipeline.tasks.running.plan import planned
from pipeline.tasks.running.refining import ask_to_stop
from tests.commands import running, thieves, wait_until
from tests.stores import SMALL, assert_gone, contents, files, runs, workers_of


def test_it_covers_the_claims_the_starter_and_the_stored_games_of_built_in_strategies():
    Path("mine.py").write_text("def choose(view, moves):\n    return None")
    players = "--strategy=greedy", "--strategy=mine.py", "--strategy=solver+budget=9"
    thieves("run", f"--rules={SMALL}", *players, "--deals=9")
    thieves("postmortem", f"--rules={SMALL}", "--strategy=greedy", "--games=1")
    study = planned(load_study("nightly"), False, Snapshot.take(Folder()))
    pairings = {(request.rules.label, request.strategy.label) for request in study.requests}
    assert {strategy for rules, strategy in pairings if rules == SMALL} == {"greedy", "solver"}
    assert (SMALL, "greedy") in {(p.rules.label, p.strategy.label) for p in study.examinations}
    tested = claims(connect()).select("rules", "compared").explode("compared").rows()
    starter = {(r.rules.label, r.strategy.label) for r in load_study("starter").requests}
    starter = {(rules, "solver" if "solver" in player else player) for rules, player in starter}
    assert {*tested, *starter} <= pairings


def test_it_runs_at_low_priority_until_it_is_asked_to_stop_and_that_is_no_failure():
    Path("nightly.toml").write_text('strategies = "sprung.py"')
    with running("refine", "--workers=1") as process:
        wait_until(lambda: files("games"))
        workers = workers_of(process)
        assert [each.nice() for each in (psutil.Process(process.pid), *workers)] == [19, 19]
        ask_to_stop(Folder())
        assert process.wait(60) == 0
    assert_gone(workers)
    assert runs("study, status, ended_by") == [("refine", "finished", "stopped")]
    thieves("status")


def test_it_keeps_to_its_disk_budget_without_dropping_move_rows(monkeypatch):
    thieves("run", "--rules=robie", "--strategy=greedy", "--deals=2k")
    rows = "from sampled_moves where strategy = 'greedy' and rules = 'robie' and seed < 2000"
    before, size = contents(views=[rows]), Folder().used_bytes()
    monkeypatch.setattr("pipeline.tasks.running.refining.MOST_NEW_BYTES", 150_000)
    monkeypatch.setattr("pipeline.workers.commands.lower_priority", lambda: None)
    assert "as much as one refining run may add" in thieves("refine").err
    assert size < Folder().used_bytes() <= size + 150_000
    assert contents(views=[rows]) == before
