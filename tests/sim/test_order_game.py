"""The order game and its lemmas, with the quick search switched off."""

import random
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings

from sim import Position, Rules, play, solve
from sim.cards import WASTE
from sim.families.thieves.solver.order_game import sat, search as searching
from sim.families.thieves.solver.order_game.clauses import SatSolver
from sim.families.thieves.solver.order_game.encoding import Encoding
from sim.families.thieves.solver.order_game.game import OrderGame
from sim.families.thieves.solver.order_game.lemmas import LemmaClauses
from sim.families.thieves.solver.order_game.search import order_search
from sim.families.thieves.solver.quick import try_proof
from sim.families.thieves.solver.scope import is_proved_for
from sim.moves import move_from_code
from sim.solving.verdicts import line_of
from tests import reference
from tests.generators import arranged, positions, rule_sets, small_position

SIZE = 30_000


def tight_deal(rng):
    """Long suits on few columns, where moving a run takes more spaces than there may be."""
    decks = rng.choice([1, 1, 2, 2, 2, 2, 3])
    rules = Rules(
        decks=decks,
        ranks=rng.randint(*{1: (7, 10), 2: (5, 7), 3: (4, 5)}[decks]),
        columns=rng.randint(3, 5),
        depth=(depth := rng.randint(0, 3)),
        face_down=rng.randint(0, max(depth - 1, 0)),
        groups=rng.random() < 0.15,
        take_back=rng.random() < 0.6,
        draw=rng.choice([1, 1, 2, 3]),
        spaces=rng.choice(["any"] * 6 + ["king", "none"]),
    )
    return Position.deal(rules, rng.randrange(2**63))


def in_suit_one_pass(rules):
    return rules.replace(build="suit", redeals=0)


def first_moves(start, moves):
    """The order of a line's first moves, found by replaying it in the reference engine."""
    game = OrderGame.of(start)
    numbers = {(run.pile, run.row): run.move for run in game.movers}
    talon, order = list(range(len(start._layout.waste + start._layout.stock))), []
    line = reference.replay(start.rules.to_dict(), start.to_dict(), moves)
    for move, after in zip(moves, line[1:], strict=True):
        if move.source == "w":
            order.append(numbers[WASTE, talon.pop(len(after["waste"]))])
        elif move.source.startswith("t"):
            column = int(move.source[1:]) - 1
            if (place := (column, len(after["tableau"][column]))) in numbers:
                order.append(numbers.pop(place))
    assert sorted(order) == list(range(len(game.movers)))
    return order


def allows(encoding, order):
    encoding.formula.add(-(assumed := int(encoding.formula.new(""))), encoding.literals_of(order))
    return SatSolver(encoding.formula).solve(10**6, assumed) == sat.SATISFIED


def test_small_games_get_the_verdict_of_unpruned_search():
    rng, verdicts = random.Random(11), Counter()
    for _ in range(400):
        position = small_position(rng, build="suit", cells=0, redeals=rng.choice([0, 0, 0, 0, 1]))
        plain = try_proof(position, SIZE, SIZE, pruning=())
        if not is_proved_for("order_game", position) or not (plain.lost or plain.steps):
            continue
        found = order_search(position, 20_000)
        expected = "unwinnable" if plain.lost else "winnable"
        assert found.verdict in (expected, "unknown"), (position.rules, position.to_dict())
        if found.verdict == "winnable":
            reference.assert_wins(position, map(move_from_code, found.steps))
        verdicts[found.verdict] += 1
    assert min(verdicts["winnable"], verdicts["unwinnable"]) > 50
    assert verdicts["unknown"] <= 2


def searched(deal):
    """What the order game finds, and the lemmas that it proved on the way."""
    lemmas, add = [], LemmaClauses.add

    def noting(self, lemma, **unless):
        lemmas.extend([] if unless else [lemma])
        add(self, lemma, **unless)

    no_beam = mock.patch.object(searching, "_BEAM_LEAD", 1000)  # which would often win first
    with mock.patch.object(LemmaClauses, "add", noting), no_beam:
        return order_search(deal, 4000), lemmas


def test_lemmas_prove_losses_that_the_first_clauses_cannot():
    by_lemmas = 0
    for seed in range(60):
        deal = Position.deal("forty-thieves+decks=1+ranks=10+columns=4+depth=3", seed)
        found, lemmas = searched(deal)
        assert found.verdict == solve(deal).verdict, seed
        by_lemmas += found.verdict == "unwinnable" and bool(lemmas)
    assert by_lemmas >= 3


def test_the_order_of_any_real_win_satisfies_the_clauses_and_every_lemma():
    rng, counts = random.Random(12), Counter()
    while counts["deals"] < 30:
        deal = tight_deal(rng)
        if play(deal, "tips").won or not (other_line := solve(deal, 10_000).moves):
            continue
        found, lemmas = searched(deal)
        assert found.verdict != "unwinnable", (deal.rules, deal.to_dict())
        encoding = Encoding(OrderGame.of(deal))
        clauses = LemmaClauses(encoding)
        for lemma in lemmas:
            clauses.add(lemma)
        for moves in filter(None, [other_line, line_of(deal, found)]):
            assert allows(encoding, first_moves(deal, moves)), (deal.rules, moves)
        counts.update(deals=1, lemmas=len(lemmas), won=found.verdict == "winnable")
    assert counts["won"] > 25
    assert counts["lemmas"] > 15


@pytest.mark.parametrize(
    "rules", ["forty-thieves", "josephine+face_down=2", "robie+take_back=false"]
)
def test_full_size_wins_satisfy_the_clauses_from_their_start_and_their_middle(rules):
    deals = (Position.deal(rules, seed) for seed in range(30))
    game = next(g for g in (play(deal, "solver+budget=20k") for deal in deals) if g.won)
    for ply in (0, len(game.moves) // 3):
        position = game.positions()[ply]
        assert allows(Encoding(OrderGame.of(position)), first_moves(position, game.moves[ply:]))


def test_the_clauses_refuse_an_order_that_draws_the_whole_stock_first():
    encoding = Encoding(OrderGame.of(Position.deal("robie", 0)))
    assert allows(encoding, np.arange(104)[::-1].tolist()) is False


@pytest.mark.parametrize("seed", [169, 399])
def test_the_clauses_alone_prove_losses_that_only_taking_back_would_avoid(seed):
    rules = "forty-thieves+ranks=9+columns=5+depth=3"
    assert solve(Position.deal(rules, seed), "8k").verdict == "winnable"
    deal = Position.deal(f"{rules}+take_back=false", seed)
    assert SatSolver(Encoding(OrderGame.of(deal)).formula).solve(10**5) == sat.UNSATISFIABLE


def test_a_suit_may_use_more_spaces_than_it_needs():
    """Only kings fill spaces, so the clubs cannot be built up until the five arrives."""
    rules = "forty-thieves+decks=1+ranks=6+columns=4+depth=1+spaces=king"
    waste = ["5C", "6D", "6H", "6S", "AC", *(rank + suit for suit in "DHS" for rank in "A2345")]
    position = arranged(rules, ["6C", "4C", "3C", "2C"], waste=waste[::-1])
    assert order_search(position, 4000).verdict == solve(position).verdict == "winnable"


@settings(max_examples=120)
@given(positions(rule_sets(max_decks=2, max_ranks=6, max_columns=8).map(in_suit_one_pass)))
def test_any_arrangement_gets_a_verdict_that_the_quick_search_does_not_contradict(position):
    assume(is_proved_for("order_game", position))
    found = order_search(position, 2000)
    assert {found.verdict, solve(position, 10_000).verdict} != {"winnable", "unwinnable"}
    if found.verdict == "winnable":
        reference.assert_wins(position, map(move_from_code, found.steps))


def test_guesses_never_prove_a_loss_and_no_order_is_tried_twice(monkeypatch):
    """Here no order can be followed and no lemma is found, so wrong guesses rule out every win."""
    follow, orders = searching.follow_order, []

    def failing(game, search, order, *limits):
        orders.append(tuple(order))
        return follow(game, search, order, *limits)._replace(made=0)

    monkeypatch.setattr(searching, "follow_order", failing)
    monkeypatch.setattr(searching, "explain", lambda *given: [])
    position = Position.deal("forty-thieves+decks=1+ranks=3+columns=2+depth=2", 1)
    assert solve(position).verdict == "winnable"
    found = order_search(position, 30_000)
    assert (found.verdict, found.conflicts < 10_000) == ("unknown", True)
    assert set(Counter(orders).values()) == {3}  # which is one for each way of following it
