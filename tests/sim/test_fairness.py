"""No fair strategy can tell how the unseen cards lie."""

import random

import pytest
from hypothesis import given, settings, strategies as st

from sim import Position, Strategy, View, play
from sim.strategies.registry import BUILT_INS
from tests.generators import QUICK, SEARCHING, starts

HIDING = ["forty-thieves", "robie", "klondike", "emperor", "corona", "corona+face_down=2+redeals=1"]


def unseen(layout):
    """The places of the cards that a player has not seen."""
    places = [(layout["stock"], n) for n in range(len(layout["stock"]))]
    return (places if not layout["redeals_used"] else []) + [
        (column, n)
        for column, count in zip(layout["tableau"], layout["face_down"], strict=True)
        for n in range(count)
    ]


def seen(position):
    layout = position.to_dict()
    for pile, index in unseen(layout):
        pile[index] = "??"
    return layout


def rearranged(position, rng, keep):
    """With the unseen cards shuffled, but for the next `keep` of the stock."""
    layout = position.to_dict()
    places = unseen(layout)[keep:]
    cards = [pile[index] for pile, index in places]
    rng.shuffle(cards)
    for (pile, index), card in zip(places, cards, strict=True):
        pile[index] = card
    return Position.from_dict(position.rules, layout)


def plays_blind(start, other, strategy, cards=0):
    """Whether two games agree while they look alike, as do the next `cards` of their stocks."""
    moves = [[*play(position, strategy).moves, None] for position in (start, other)]
    for ours, theirs in zip(*moves, strict=False):
        coming = [position.to_dict()["stock"][:cards] for position in (start, other)]
        if seen(start) != seen(other) or coming[0] != coming[1]:
            break
        if ours != theirs:
            return False
        if ours:
            start, other = start.play(ours), other.play(ours)
    return True


def by_dice(view, moves):
    """A user's strategy that uses chance."""
    forward = [move for move in moves if move.target == "f" or move.source in "sw"]
    return random.choice(forward) if forward else None


@given(starts(), st.sampled_from(QUICK), st.randoms(use_true_random=True))
def test_unseen_cards_change_no_move_of_a_quick_player(start, strategy, rng):
    assert plays_blind(start, rearranged(start, rng, keep=rng.randrange(30)), strategy)


@settings(max_examples=60)
@given(starts(), st.sampled_from([*SEARCHING, by_dice]), st.randoms(use_true_random=True))
def test_unseen_cards_change_no_move_of_the_others(start, strategy, rng):
    assert plays_blind(start, rearranged(start, rng, keep=rng.randrange(30)), strategy)


@pytest.mark.parametrize("name", BUILT_INS)
def test_just_the_strategies_marked_as_peeking_are_caught(name):
    strategy = {"expert": "expert+effort=10+samples=4", "solver": "solver+budget=20k"}.get(
        name, name
    )
    rng, deals = random.Random(0), [Position.deal(rules, n) for rules in HIDING for n in range(2)]
    blind = (plays_blind(d, rearranged(d, rng, keep), strategy) for d in deals for keep in (0, 20))
    assert all(blind) != BUILT_INS[name].peeks


@settings(max_examples=40)
@given(starts(), st.sampled_from([1, 2, 5]), st.randoms(use_true_random=True))
def test_a_peek_shows_no_more_than_its_cards(start, cards, rng):
    other = rearranged(start, rng, keep=cards + rng.randrange(20))
    assert plays_blind(start, other, f"planner+effort=4+peek={cards}", cards)


@pytest.mark.parametrize("cards", [1, 3, 10])
def test_a_peek_depends_on_exactly_its_cards(cards):
    strategy, rng = Strategy.parse(f"planner+effort=8+peek={cards}"), random.Random(cards)
    deals = [Position.deal("forty-thieves", seed) for seed in range(12)]
    pairs = [(deal, rearranged(deal, rng, keep)) for deal in deals for keep in range(12, 60, 6)]
    assert strategy.peeks
    assert all(plays_blind(*pair, strategy, cards) for pair in pairs[:6])
    assert not all(plays_blind(*pair, strategy, cards - 1) for pair in pairs)


def test_seeing_the_whole_stock_shows_no_face_down_card():
    rng, strategy = random.Random(0), "planner+effort=4+peek=all"
    for deal in (Position.deal("forty-thieves+face_down=2", seed) for seed in range(4)):
        assert plays_blind(deal, rearranged(deal, rng, keep=64), strategy, 64)


@given(starts(), st.randoms(use_true_random=True))
def test_a_view_shows_the_seen_cards_and_holds_nothing_else(start, rng):
    view, other = View.of(start), View.of(rearranged(start, rng, keep=0))
    assert view.to_dict() == seen(start)
    assert view.legal_moves() == start.legal_moves()
    assert sorted(view.unseen) == sorted(pile[n] for pile, n in unseen(start.to_dict()))
    assert view._blind._hidden is other._blind._hidden
    assert view.unseen == other.unseen


@given(starts(), st.randoms(use_true_random=True))
def test_looking_ahead_turns_nothing_up(start, rng):
    view = View.of(start)
    for move in rng.sample(moves := start.legal_moves(), min(len(moves), 4)) + moves[-1:]:
        ahead, real = view.after(move), View.of(start.play(move))
        assert ahead.unseen == view.unseen
        if real.unseen == view.unseen:
            assert (ahead.to_dict(), ahead.legal_moves()) == (real.to_dict(), real.legal_moves())
        else:
            assert ahead.legal_moves() == []
            assert list(map(len, ahead.tableau)) == list(map(len, real.tableau))
