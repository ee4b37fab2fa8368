"""The deep solver as users call it, at full size."""

import os
import threading

import pytest

from sim import Move, Position, Rules, Strategy, play, postmortem, solve
from sim.families.thieves.solver.order_game.encoding import Encoding
from sim.families.thieves.solver.order_game.game import OrderGame
from sim.families.thieves.solver.order_game.search import order_search
from sim.families.thieves.solver.scope import is_proved_for
from sim.solving.verdicts import line_of
from tests.reference import assert_wins
from tests.sim.test_order_game import allows, first_moves

EVERY_DEAL = os.environ.get("THIEVES_EVERY_DEAL")
STEP = 1 if EVERY_DEAL else 5  # through the longer lists of outside answers
QUICK_SEEDS = (22, 26)


@pytest.mark.parametrize(("name", "step"), [("verdicts.jsonl", STEP), ("traps.jsonl", 1)])
def test_the_order_game_alone_contradicts_no_outside_verdict(reference_data, name, step):
    decided = 0
    for case in reference_data(name)[::step]:
        position = Position.from_dict(Rules(**case["rules"]), case["position"])
        if is_proved_for("order_game", position):
            found = order_search(position, 600)
            assert found.verdict in (case["verdict"], "unknown"), case
            if found.verdict == "winnable":
                assert_wins(position, line_of(position, found))
            decided += found.verdict != "unknown"
    assert decided >= 10


def test_full_deals_get_the_outside_verdict(reference_data):
    """A few, since each takes seconds. `THIEVES_EVERY_DEAL=1` checks them all."""
    cases = [case for case in reference_data("deep.jsonl") if case["verdict"] != "unknown"]
    if not EVERY_DEAL:
        cases = [case for case in cases if case["seed"] in QUICK_SEEDS]
    assert {case["verdict"] for case in cases} == {"winnable", "unwinnable"}
    for case in cases:
        deal = Position.deal(case["rules"], case["seed"])
        found = solve(deal, "10k", deep=True)
        assert found.verdict in (case["verdict"], "unknown"), case["seed"]
        assert found.verdict != "unknown" or case["seed"] not in QUICK_SEEDS
        if found.moves:
            assert_wins(deal, found.moves)


def test_outside_wins_of_full_deals_satisfy_the_clauses(reference_data):
    wins = [case for case in reference_data("deep.jsonl") if case["moves"]]
    assert len(wins) > 10
    for case in wins[::STEP]:
        deal = Position.deal(case["rules"], case["seed"])
        order = first_moves(deal, list(map(Move, case["moves"])))
        assert allows(Encoding(OrderGame.of(deal)), order), case["seed"]


def test_a_larger_limit_repeats_a_verdict_and_a_smaller_one_gives_up():
    deals = (Position.deal("forty-thieves+ranks=8+columns=6", seed) for seed in range(50))
    deal, found = next((d, f) for d in deals if (f := solve(d, 1, deep=True)).conflicts > 2000)
    assert found.verdict != "unknown"
    assert solve(deal, 1, deep=True, conflicts="10M") == found
    assert solve(deal, 1, deep=True, conflicts=1).verdict == "unknown"
    assert (solve(deal, 1).verdict, solve(deal, 1).conflicts) == ("unknown", 0)


def test_the_work_of_following_and_explaining_orders_counts_towards_the_limit(monkeypatch):
    deals = (Position.deal("forty-thieves+ranks=8+columns=6", seed) for seed in range(50))
    deal, found = next((d, f) for d in deals if (f := order_search(d, 5000)).steps)
    monkeypatch.setattr("sim.families.thieves.solver.order_game.search._ARRANGEMENTS_A_CONFLICT", 1)
    assert order_search(deal, 10**9).conflicts > found.conflicts


@pytest.mark.parametrize(
    ("rules", "seeds"), [("klondike", (35, 85)), ("klondike+draw=3", (171, 50))]
)
def test_klondike_deals_that_the_quick_search_leaves_are_decided(rules, seeds):
    won, lost = (Position.deal(rules, 2**62 + seed) for seed in seeds)
    assert solve(won, "30k").verdict == solve(lost, "30k").verdict == "unknown"
    assert_wins(won, solve(won, "30k", deep=True).moves)
    assert solve(lost, "30k", deep=True).verdict == "unwinnable"


def test_the_solver_goes_deep_unless_it_is_given_just_a_budget():
    deal = Position.deal("forty-thieves", 22)
    assert solve(deal).verdict == "unwinnable"
    assert solve(deal, "10k").verdict == "unknown"
    for spec, label, is_deep in [
        ("solver", "solver", True),
        ("perfect", "solver", True),
        ("solver+deep=true", "solver", True),
        ("solver+conflicts=9", "solver+conflicts=9", True),
        ("solver+budget=9", "solver+budget=9", False),
        ("solver+budget=9+conflicts=9", "solver+budget=9+conflicts=9", True),
        ("solver+budget=9+conflicts=300k", "solver+budget=9+deep=true", True),
        ("solver+conflicts=9+deep=no", "solver+deep=false+conflicts=9", False),
        ("solver+budget=1.5M", "solver+deep=false", False),
        ("solver+deep=true+budget=9", "solver+budget=9+deep=true", True),
    ]:
        strategy = Strategy.parse(spec)
        assert (strategy.label, strategy.parameters["deep"]) == (label, is_deep)
        assert Strategy.parse(label) == strategy


def test_other_rules_get_a_larger_budget():
    deals = (Position.deal("maria", seed) for seed in range(30))
    deal = next(deal for deal in deals if solve(deal, 2000).verdict == "unknown")
    assert solve(deal, 2000, deep=True).moves == solve(deal, 40_000).moves
    assert solve(deal, 2000, deep=True).positions > solve(deal, 40_000).positions > 2000


class StopError(Exception):
    pass


@pytest.mark.parametrize(
    ("effort", "unit"),
    [({"budget": 1, "deep": True}, "conflicts"), ({"budget": "1e9"}, "positions")],
    ids=["the SAT solver", "compiled code"],
)
def test_progress_is_reported_and_can_stop_the_search(effort, unit):
    threads, shares = threading.active_count(), []

    def progress(words, share):
        shares.append(share)
        # Compiled code has a thread of its own only in a long search.
        if unit in words and (threading.active_count() > threads or unit == "conflicts") and share:
            raise StopError

    with pytest.raises(StopError):
        solve(Position.deal("forty-thieves", 3), **effort, progress=progress)
    assert 0 < shares[-1] < 1
    assert threading.active_count() == threads


def test_a_deep_post_mortem_finishes_what_a_quick_one_leaves():
    finished = 0
    for seed in range(8):
        game = play(Position.deal("forty-thieves+ranks=7+columns=5+depth=3", seed), "greedy")
        if game.won:
            continue
        quick, deep, exact = (
            postmortem(game, 20),
            postmortem(game, 20, deep=True),
            postmortem(game, "30k"),
        )
        assert deep.first_lost_ply == 0 or deep.fatal_kind
        if exact.first_lost_ply == 0 or exact.fatal_kind:
            assert (deep.first_lost_ply, deep.fatal_move) == (
                exact.first_lost_ply,
                exact.fatal_move,
            )
        if deep.winning_line:
            assert_wins(game.positions()[deep.last_winnable_ply], deep.winning_line)
        finished += not (quick.first_lost_ply == 0 or quick.fatal_kind)
    assert finished > 2
