"""Every rule that a proof may use, against search with none."""

import random
from collections import Counter
from functools import cache

import pytest

from sim import Position, Rules, solve
from sim._search.proofs import ALL_RULES, can_float, try_floating, try_proof
from tests import reference
from tests.generators import arranged

SIZE = 30_000


def small_position(rng, **options):
    """A short pack on few columns, some way into a random game, where about half are lost."""
    decks, columns = rng.choice([1, 1, 2, 2, 3]), rng.randint(1, 4)
    ranks = rng.randint(6 - decks, 9 - 2 * decks) if decks < 3 else rng.randint(3, 4)
    deepest = min(7, decks * 4 * (ranks - 1) // columns)
    depth = [
        rng.randint(0 if rng.random() < 0.2 else deepest // 2, deepest) for _ in range(columns)
    ]
    rules = Rules(
        decks=decks,
        ranks=ranks,
        columns=columns,
        depth=depth,
        face_down=[rng.randint(0, max(cards - 1, 0)) for cards in depth],
        build=rng.choice(["suit", "suit", "alternate", "other-suit", "any"]),
        groups=rng.random() < 0.5,
        spaces=rng.choice(["any", "king", "none", "refill"]),
        aces_out=rng.random() < 0.3,
        take_back=rng.random() < 0.5,
        draw=rng.randint(1, 3),
        redeals=rng.choice([0, 0, 1, 3, "unlimited"]),
    ).replace(**options)
    position = Position.deal(rules, rng.randrange(2**63))
    for _ in range(rng.randrange(15 * decks)):
        if moves := position.legal_moves():
            position = position.play(rng.choice([m for m in moves if m.target == "f"] or moves))
    return position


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


@pytest.mark.parametrize("pruning", [*((rule,) for rule in ALL_RULES), ALL_RULES], ids="+".join)
def test_pruning_changes_no_verdict_and_does_prune(pruning):
    cases, saved = decided_without_pruning(), 0
    for position, plain in cases:
        pruned = try_proof(position, 10 * SIZE, 10 * SIZE, pruning)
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
        if can_float(position) and (plain.lost or plain.steps is not None):
            sunk = try_floating(position, SIZE, SIZE).lost
            assert plain.lost or not sunk, (position.rules, position.to_dict())
            outcomes[plain.lost, sunk] += spaces == "any"
    assert outcomes[True, True] > 5 * outcomes[True, False]
    assert min(outcomes[True, True], outcomes[False, False]) > 100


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
