"""Every rule that a proof may use, against search with none."""

import random
from collections import Counter
from functools import cache

import pytest

from sim import solve
from sim.families.thieves.solver.quick import PRUNING_RULES, try_cycling, try_floating, try_proof
from sim.families.thieves.solver.scope import is_proved_for
from sim.moves import move_from_code
from tests import reference
from tests.generators import arranged, small_position

SIZE = 30_000
LIKE_KLONDIKE = {"build": "alternate", "groups": True, "spaces": "king", "take_back": True}
LIKE_KLONDIKE |= {"redeals": "unlimited"}


@cache
def decided_without_pruning(count=2500):
    rng = random.Random(7)
    tries = (
        (p, try_proof(p, SIZE, SIZE, pruning=()))
        for p in (small_position(rng) for _ in range(count))
    )
    return [(position, proof) for position, proof in tries if proof.lost or proof.steps is not None]


def test_the_unpruned_search_agrees_with_the_plain_one():
    small = [(p, proof) for p, proof in decided_without_pruning() if 20 < proof.positions < 300]
    answers = Counter()
    for position, proof in small[:250]:
        expected = reference.can_win(position.rules.to_dict(), position.to_dict(), limit=400)
        assert expected in (None, not proof.lost), position.to_dict()
        answers[expected] += 1
    assert min(answers[True], answers[False]) > 50


@pytest.mark.parametrize(
    "pruning", [*((rule,) for rule in PRUNING_RULES), PRUNING_RULES], ids="+".join
)
def test_pruning_changes_no_verdict_and_does_prune(pruning):
    cases, saved = decided_without_pruning(), 0
    for position, plain in cases:
        pruned = try_proof(position, 10 * SIZE, 10 * SIZE, pruning=pruning)
        assert pruned.lost == plain.lost, (position.rules, position.to_dict())
        saved += pruned.positions < plain.positions
    assert 500 < sum(plain.lost for _, plain in cases) < len(cases) - 500
    assert saved > 50


def test_the_floating_game_is_lost_only_where_the_real_one_is_and_nearly_always_there():
    rng, outcomes = random.Random(3), Counter()
    for _ in range(1500):
        spaces = rng.choice(["any", "any", "any", "king", "refill"])
        position = small_position(
            rng, build="suit", redeals=rng.choice([0, 0, 0, 1]), spaces=spaces
        )
        plain = try_proof(position, SIZE, SIZE, pruning=())
        if is_proved_for("floating_game", position) and (plain.lost or plain.steps is not None):
            sunk = try_floating(position, SIZE, SIZE).lost
            assert plain.lost or not sunk, (position.rules, position.to_dict())
            outcomes[plain.lost, sunk] += spaces == "any"
    assert outcomes[True, True] > 5 * outcomes[True, False]
    assert min(outcomes[True, True], outcomes[False, False]) > 100


@pytest.mark.parametrize(
    "options",
    [{}, {"draw": 1, "spaces": "king"}, LIKE_KLONDIKE],
    ids=["any rules", "late plays", "like klondike"],
)
def test_the_cycling_game_is_lost_only_where_the_real_one_is_and_its_wins_are_real(options):
    rng, outcomes = random.Random(5), Counter()
    for _ in range(150):
        columns = rng.randint(2, 4)
        depth = [rng.randint(2, 4) for _ in range(columns)]
        deal = {"columns": columns, "depth": depth, "face_down": [rng.randrange(n) for n in depth]}
        deal |= {"decks": 1, "ranks": rng.randint(5, 6), "redeals": rng.choice([1, "unlimited"])}
        position = small_position(rng, **deal | options)
        if not is_proved_for("cycling_game", position):
            continue
        relaxed, real = (
            try_cycling(position, 10**6, 10**6),
            try_proof(position, SIZE, SIZE, pruning=()),
        )
        assert not (relaxed.lost and real.steps is not None), (position.rules, position.to_dict())
        if relaxed.steps is not None:
            reference.assert_wins(position, map(move_from_code, relaxed.steps))
        outcomes["lost"] += relaxed.lost
        outcomes["won"] += relaxed.steps is not None
        outcomes["neither"] += not relaxed.lost and relaxed.steps is None
    assert min(outcomes["lost"], outcomes["won"]) > 15
    if options is LIKE_KLONDIKE:  # then it is nearly the real game
        assert outcomes["neither"] < 5


def test_solve_agrees_and_its_lines_are_legal():
    for position, plain in decided_without_pruning()[:600]:
        solution = solve(position)
        assert solution.verdict == ("unwinnable" if plain.lost else "winnable")
        line = reference.replay(position.rules.to_dict(), position.to_dict(), solution.moves)
        assert reference.is_won(line[-1]) == (not plain.lost)


def test_with_two_packs_sending_a_card_home_can_lose():
    """The one ready foundation must go to the 2C in the waste, which covers the other ace."""
    rules = "forty-thieves+ranks=3+columns=1+spaces=none+take_back=false"
    others = ["3D", "3D", "3H", "3H", "3S", "3S", "AC"]
    start = arranged(rules, ["3C 3C 2C"], foundations=others, waste=["AC", "2C"])
    assert solve(start).moves[0] == "2C:w-f"
    assert try_proof(start, SIZE, SIZE).steps is not None
    start = arranged(rules, ["2C"], foundations=others, waste=["3C", "3C", "AC", "2C"])
    assert solve(start).verdict == "winnable"
    assert solve(start.play("2C:t1-f")).verdict == "unwinnable"


def test_running_out_of_budget_or_memory_is_never_a_proof():
    position, plain = max(
        ((p, proof) for p, proof in decided_without_pruning() if proof.lost),
        key=lambda case: case[1].positions,
    )
    for size, budget in [(SIZE, plain.positions - 1), (8, SIZE), (1, 1)]:
        assert not try_proof(position, size, budget, pruning=()).lost
