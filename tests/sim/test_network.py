"""The network: its integer arithmetic, what it is told, and what it has learnt."""

import numpy as np
import pytest
from hypothesis import given

from sim import Position, play
from sim.cards import SUIT_LETTERS
from sim.compile.jit import kernel
from sim.families.thieves.evaluation.inputs import INPUTS, Places, network_for
from sim.search.network import FRACTION_BITS, log_odds, new_workspace
from tests.generators import starts


@kernel
def judge(board, network, work):
    return log_odds(board, network, work)


def judged(position, work=None):
    network = network_for(position.rules, {})
    return judge(position._board, network, work or new_workspace(Places.new()))


@given(starts())
def test_the_vector_instructions_give_what_numpy_does(start):
    work, network = new_workspace(Places.new()), network_for(start.rules, {})
    found = judged(start, work)
    lists = [row[:n] for row, n in zip(work.inputs.lists, work.inputs.lengths, strict=True) if n]
    assert max(row.max() for row in lists) < INPUTS
    *suits, table = (network.first[row].sum(axis=0, dtype=np.int16) for row in lists)
    pooled = np.maximum(np.array(suits) + table, 0).sum(axis=0, dtype=np.int16)
    hidden = (network.second.astype(int) @ pooled >> FRACTION_BITS) + network.second_bias
    assert found == np.maximum(hidden, 0) @ network.output.astype(int) >> FRACTION_BITS


@given(starts())
def test_it_makes_no_difference_what_the_suits_are_called(start):
    swap = str.maketrans(SUIT_LETTERS, "SHDC")  # which keeps the colours

    def swapped(value):
        if isinstance(value, list):
            return list(map(swapped, value))
        return value.translate(swap) if isinstance(value, str) else value

    layout = {key: swapped(value) for key, value in start.to_dict().items()}
    assert judged(Position.from_dict(start.rules, layout)) == judged(start)


@pytest.mark.parametrize("rules", ["forty-thieves", "streets", "klondike+draw=3"])
def test_each_network_tells_won_games_from_lost_ones_early_on(rules):
    odds = {True: [], False: []}
    for seed in range(60):
        game = play(Position.deal(rules, seed), "planner+effort=10")
        line = [move._code for move in game.moves[:80]]
        odds[game.won].append(judged(game.start._after(line)))
    assert np.mean(odds[True]) > np.mean(odds[False]) + 2**FRACTION_BITS / 2
