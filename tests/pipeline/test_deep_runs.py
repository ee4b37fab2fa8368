"""The deep solver in commands, runs and analyses."""

import re
import shlex
import shutil
import signal
from functools import cache
from pathlib import Path

import polars as pl
import pytest
from pysat.formula import CNF
from pysat.solvers import Cadical195

from pipeline import connect, load_game, option_effects, option_grid, winnability
from pipeline.store.shards import EXAMINATIONS, Shard
from pipeline.study.requests import ExaminationRequest
from pipeline.tasks.running.examining import LostGame, examine
from pipeline.tasks.running.playing import play_shard
from pipeline.workers.jobs import TimeLimit
from sim import Position, Rules, Strategy, play, solve
from sim.solving import postmortems as bracket
from sim.solving.limits import Known, SearchLimits
from sim.strategies import solver
from tests.commands import running, thieves
from tests.sim.test_order_game import searched

RULES = "forty-thieves+ranks=7+columns=5+depth=3"
PAIRING = f"--rules={RULES}", "--strategy=greedy"
RUN = "run", f"--rules={RULES}"
DEEP = "solver+budget=10+deep=true"


def rows(query):
    return connect().sql(query).fetchall()


@cache
def first_seed(verdict):
    """Of a deal that greedy loses."""
    deals = enumerate(Position.deal(RULES, seed) for seed in range(99))
    lost = ((seed, deal) for seed, deal in deals if not play(deal, "greedy").won)
    return next(seed for seed, deal in lost if solve(deal).verdict == verdict)


def test_an_unknown_prints_the_command_that_decides_it():
    Path("my deal.txt").write_text(Position.deal(RULES, first_seed("winnable")).to_text())
    out = thieves("solve", "--position=my deal.txt", f"--rules={RULES}", "--budget=1").out
    command = shlex.split(out.split("To search further: thieves ")[1])
    assert "--budget" not in command
    assert thieves(*command, "--format=json").json["verdict"] == "winnable"
    assert "--conflicts 5" in thieves("solve", 3, "--budget=1", "--conflicts=1").out
    assert "--budget 5" in thieves("solve", 3, "--rules=maria", "--budget=1", "--deep").out


@pytest.mark.parametrize("budget", ["1", "1M"], ids=["by clauses", "first by search"])
def test_another_solver_confirms_the_written_proof(budget):
    lost = "solve", first_seed("unwinnable"), f"--rules={RULES}", f"--budget={budget}"
    assert "proved unwinnable" in thieves(*lost, "--cnf=proof.cnf").out
    formula = CNF(from_file="proof.cnf")
    assert f"p cnf {formula.nv} {len(formula.clauses)}\n" in Path("proof.cnf").read_text()
    with Cadical195(bootstrap_with=formula.clauses) as other:
        assert other.solve() is False
    header = Path("proof.cnf").read_text().split("p cnf")[0]
    described = re.findall(r"^c variables? (\d+)(?: to (\d+))?", header, re.MULTILINE)
    assert sum(int(last or first) - int(first) + 1 for first, last in described) == formula.nv
    assert " moves before " in header
    assert "--overwrite" in thieves(*lost, "--cnf=proof.cnf", code=2).err


def test_a_written_proof_says_which_of_its_clauses_are_lemmas():
    rules = "forty-thieves+decks=1+ranks=10+columns=4+depth=3"
    deals = ((seed, Position.deal(rules, seed)) for seed in range(60))
    results = ((seed, *searched(deal)) for seed, deal in deals)
    seed = next(seed for seed, found, lemmas in results if found.clauses and lemmas)
    thieves("solve", seed, f"--rules={rules}", "--cnf=proof.cnf")
    [(first, last)] = re.findall(r"clauses (\d+) to (\d+): LEMMAS", Path("proof.cnf").read_text())
    clauses = CNF(from_file="proof.cnf").clauses
    without = clauses[: int(first) - 1] + clauses[int(last) :]
    assert [Cadical195(bootstrap_with=c).solve() for c in (clauses, without)] == [False, True]


def test_with_no_proof_no_file_is_written():
    won = thieves("solve", first_seed("winnable"), f"--rules={RULES}", "--cnf=proof.cnf")
    assert "was not written" in won.err
    assert "build in suit" in thieves("solve", 0, "--rules=klondike", "--cnf=proof.cnf", code=2).err
    assert not Path("proof.cnf").exists()


def test_deep_verdicts_are_reused_only_by_solvers_that_would_reach_them(monkeypatch):
    thieves(*RUN, f"--strategy={DEEP}", "--deals=3")
    searched, decide = [], solver.decide
    monkeypatch.setattr(solver, "decide", lambda p, e, _: searched.append(e) or decide(p, e))
    thieves(*RUN, f"--strategy={DEEP}+conflicts=1M", "--deals=3")
    assert searched == []
    thieves(*RUN, "--strategy=solver+budget=1M", "--deals=3")
    assert len(searched) == 3


def test_deep_post_mortems_reuse_verdicts_and_add_their_own(monkeypatch):
    thieves("run", *PAIRING, "--deals=20")
    thieves(*RUN, "--strategy=solver+budget=1", "--deals=8")
    thieves(*RUN, "--strategy=solver", "--deals=4")
    decided = [n for (n,) in rows("select seed from verdicts where verdict != 'unknown'")]
    asked, decide = [], bracket.decide
    monkeypatch.setattr(bracket, "decide", lambda p, *rest: asked.append(p) or decide(p, *rest))

    quick = thieves("postmortem", *PAIRING, "--games=8", "--budget=10")
    thieves(*shlex.split(quick.err.split("To search further: thieves ")[1]))
    assert not {Position.deal(RULES, seed) for seed in decided} & set(asked)
    found = connect().sql("from postmortems").pl()
    assert (
        len(found.filter(pl.col("fatal_kind").is_not_null() | (pl.col("first_lost_ply") == 0))) == 8
    )
    assert found["deep"].any()
    assert (
        "Examined" not in thieves("postmortem", *PAIRING, "--games=8", "--budget=10", "--deep").err
    )

    verdicts = {seed: rest for seed, *rest in rows("select seed, verdict, sampled from verdicts")}
    for seed, outcome in found["seed", "outcome"].rows():
        assert verdicts[seed] == ["unwinnable" if outcome == "dealt-lost" else "winnable", seed < 8]
    assert winnability(connect())["deals", "unknown"].row(0) == (8, 0)


def test_a_post_mortem_starts_from_another_players():
    for verdict in ("winnable", "unwinnable"):
        seed = f"--first-seed={first_seed(verdict)}"
        thieves("run", *PAIRING, "--strategy=random", "--deals=1", seed)
    thieves("postmortem", *PAIRING, "--budget=10", "--deep")
    thieves("postmortem", f"--rules={RULES}", "--strategy=random", "--budget=1")
    both = """select ours.outcome, theirs.outcome
        from (from postmortems where strategy = 'greedy') ours
        join (from postmortems where strategy = 'random') theirs using (seed)"""
    assert set(rows(both)) == {("dealt-lost",) * 2, ("thrown-away",) * 2}


def test_a_released_store_takes_new_games_and_post_mortems_beside_its_own():
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-1", "data")
    old_game = load_game(1, RULES, "solver@1+budget=5000")
    thieves(*RUN, "--strategy=solver+budget=5k", "--deals=1")
    assert load_game(1, RULES, "solver+budget=5k") == old_game
    for seed, label in enumerate(["solver+budget=5000", "solver@1+budget=5000"]):
        replay = "replay", seed, f"--rules={RULES}", "--strategy=solver+budget=5k", "--format=json"
        assert thieves(*replay).json["strategy"] == label

    thieves("run", *PAIRING, "--deals=12")
    thieves("postmortem", *PAIRING, "--games=4", "--budget=10", "--conflicts=5000")
    assert rows("select distinct conflicts from _store.postmortems order by 1") == [
        (5000,),
        (None,),
    ]
    assert rows("select count(*) from postmortems") == [(4,)]
    assert "none faulty" in thieves("verify").out


def test_a_study_asks_for_deep_post_mortems():
    keys = f'rules = "{RULES}"\nstrategies = "greedy"\ndeals = 9\npostmortems = 3\n'
    Path("study.toml").write_text(f"{keys}postmortem_budget = 1\npostmortem_deep = true\n")
    thieves("run", "study.toml")
    assert rows("select deep, outcome != 'undecided' from postmortems") == [(True, True)] * 3


def test_workers_hand_in_what_they_have_when_the_time_is_up():
    rules, blank = Rules(), Shard("", "", 3, 5, 0)
    shard, _ = play_shard(rules, Strategy.parse(DEEP), blank, {}, None, {"progress": TimeLimit(0)})
    assert shard.games == 0
    game = LostGame(3, 3, None, b"", Known())
    for kind in EXAMINATIONS:
        request = ExaminationRequest(rules, Strategy.parse("tips"), kind, 1, SearchLimits(10, True))
        assert examine(rules, [game], blank, request, {}, seconds=0) is None


def test_ctrl_c_ends_a_deep_search_without_a_traceback():
    with running("solve", 2, "--budget=1", "--conflicts=1e9") as process:
        next(line for line in process.stderr if "SAT conflicts" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode != 0


def test_option_analyses_give_the_winnable_share_beside_the_base_games():
    thieves(
        "run",
        *PAIRING,
        "--vary=columns=4,6",
        "--grid=columns=4",
        "--grid=groups=true",
        "--deals=30",
    )
    assert option_effects(connect(), RULES)["solved_deals"].to_list() == [0, 0]
    thieves(*RUN, "--strategy=solver+budget=2k", "--deals=20")
    thieves(
        "run",
        f"--rules={RULES.replace('columns=5', 'columns=4')}",
        "--strategy=solver+budget=2k",
        "--deals=10",
    )

    def share(rules, *verdicts):
        counted = f"select verdict from verdicts where rules = '{rules}' and seed < 10"
        return sum(verdict in verdicts for (verdict,) in rows(counted)) / 10

    fewer, more = option_effects(connect(), RULES, "greedy").to_dicts()
    assert (fewer["solved_deals"], more["solved_deals"], more["winnable_low"]) == (10, 0, None)
    for prefix, rules in (("", fewer["rules"]), ("base_", RULES)):
        assert fewer[f"{prefix}winnable_at_least"] == share(rules, "winnable")
        assert fewer[f"{prefix}winnable_at_most"] == share(rules, "winnable", "unknown")
    assert fewer["winnable_at_least"] < fewer["base_winnable_at_least"]
    assert 10 in option_grid(connect(), RULES, "greedy")["solved_deals"]
    assert "0% to 100%" not in thieves("analyse", "option-effects", f"--rules={RULES}").out
