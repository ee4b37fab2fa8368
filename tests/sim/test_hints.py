"""Hints, and the endgames that the planner solves."""

import pytest
from hypothesis import given, settings, strategies as st

from sim import Position, View, hint, play, solve
from tests.generators import other_starts, rule_sets, starts

small_starts = starts(rule_sets(max_decks=2, max_ranks=6, max_columns=6))


def follow_hints(position):
    seen = {position}
    while moves := hint(position):
        for move in moves:
            position = position.play(move)
        assert position not in seen
        seen.add(position)
    return position


@settings(max_examples=40)
@given(small_starts)
def test_hints_never_repeat_a_position_nor_stop_with_an_unseen_stock(start):
    end = follow_hints(start)
    assert end.won or not end.to_dict()["stock"] or end.to_dict()["redeals_used"]


@settings(max_examples=25)
@given(small_starts | other_starts, st.randoms(use_true_random=True))
def test_a_hint_is_the_same_however_the_unseen_cards_lie_and_stops_at_the_first_of_them(start, rng):
    view, moves = View.of(start), hint(start)
    assert moves == hint(view.sample(rng))
    for move in moves[:-1]:
        view = view.after(move)
        assert view.legal_moves()


@pytest.mark.parametrize("rules", ["forty-thieves", "klondike+draw=3"])
def test_following_hints_wins_the_deals_that_the_planner_wins(rules):
    deals = (Position.deal(rules, seed) for seed in range(40))
    won = [deal for deal in deals if play(deal, "planner").won][:4]
    assert sum(follow_hints(deal).won for deal in won) >= 3


def test_the_planner_seldom_loses_an_endgame_that_is_a_certain_win():
    games = (play(Position.deal("forty-thieves", seed), "planner") for seed in range(300))
    losses = (game.positions() for game in games if not game.won)
    endgames = [next(p for p in line if len(p.to_dict()["stock"]) == 1) for line in losses]
    assert [solve(position, "20k").verdict for position in endgames].count("winnable") <= 2
