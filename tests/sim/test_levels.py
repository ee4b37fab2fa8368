"""The levels of play: each has a person's patience, and none is beaten by the one below."""

from itertools import pairwise
from math import sqrt

import numpy as np
import pytest

from sim import Position, Rules, Strategy, play
from sim.cards import WON
from sim.strategies.playing import compiled_player, first_line, play_batches, play_with
from sim.strategies.registry import BUILT_INS, FAIR_LEVELS


def wins(rules, level, deals):
    batches = play_batches(Rules.parse(rules), Strategy.parse(level), range(deals))
    return np.concatenate([batch.lines.endings == WON for batch in batches])


def card_moves(moves):
    return sum(bool(move.card) for move in moves)


@pytest.mark.parametrize("level", FAIR_LEVELS)
@pytest.mark.parametrize("rules", ["napoleons-exile", "indian"])
def test_where_suits_mix_a_win_is_short_without_running_out_of_patience(rules, level):
    games = [play(Position.deal(rules, seed), level) for seed in range(8)]
    assert any(game.won for game in games)
    assert sum(card_moves(game.moves) > 4.5 * 104 for game in games) <= 1


def test_a_player_gives_up_once_it_cannot_win_within_its_patience(monkeypatch):
    start = Position.deal("lucas", 0)
    whole = play(start, "planner")
    assert whole.won
    monkeypatch.setitem(vars(BUILT_INS["planner"]), "patience", 1)
    lines, end = play_with(compiled_player(start.rules, Strategy.parse("planner")), start)
    moves = first_line(lines)
    assert moves == whole.moves[: len(moves)]
    assert card_moves(moves) > end.home
    assert not end.won


@pytest.mark.parametrize("rules", ["forty-thieves", "josephine", "number-ten", "klondike+draw=3"])
def test_no_level_is_clearly_beaten_by_the_one_below(rules):
    for lower, higher in pairwise(wins(rules, level, 120) for level in FAIR_LEVELS[:3]):
        behind, ahead = (lower & ~higher).sum(), (higher & ~lower).sum()
        assert behind - ahead < 2 * sqrt(behind + ahead + 1)


def test_a_casual_player_wins_about_half_of_robie():
    assert 0.4 < wins("robie", "casual", 300).mean() < 0.65
