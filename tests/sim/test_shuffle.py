import numpy as np
import pytest
from numba import njit
from scipy.stats import chisquare

from sim import Position, Rules
from sim.compile.primitives import random_below
from sim.engine.positions import deal_board
from tests import reference


@pytest.mark.parametrize(
    ("seed", "first_cards"),
    [
        (0, "2C 4S 4S 5S JC AC AC 5S QH JH QS 8S KH"),
        (42, "6C 8C QC JS 5D 9D 7H 9D JC 6S JD KC 2D"),
        (2**53 + 1, "7C JH 3C QC AH 7S 8S TD TS 2D 4S 6D 7S"),
        (2**63 - 1, "6S 8C 7C QC JH 4D 3D 4H 4S 2C 9C TD 4D"),
    ],
)
def test_pinned_deals(seed, first_cards):
    assert " ".join(Position.deal("robie", seed).to_dict()["stock"][:13]) == first_cards


def test_the_generator_is_splitmix64():
    """Its well-known first output from state 0."""
    assert reference.mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF


def test_biased_draws_are_rejected():
    """A deal needs a second try once in a million or so; with this bound, one draw in four does."""
    bound, compiled = 3 * 2**29, njit(lambda state, bound: random_below(state, bound))
    tries = [(compiled(state, bound), reference.below(state, bound)) for state in range(200)]
    assert all((state % 2**64, number) == expected for (state, number), expected in tries)
    assert any(
        (expected[0] - state) != 0x9E3779B97F4A7C15 for state, (_, expected) in enumerate(tries)
    )


def test_every_rule_set_deals_from_the_same_order():
    order = Position.deal("robie", 9).to_dict()["stock"]
    dealt = Position.deal("forty-thieves", 9).to_dict()
    assert dealt["tableau"] == [order[column:40:10] for column in range(10)]
    assert dealt["stock"] == order[40:]
    without_aces = Position.deal("robie+aces_out=true", 9).to_dict()["stock"]
    assert without_aces == [card for card in order if card[0] != "A"]


def orders(rules, seeds):
    """Each seed's order of the pieces, numbered from 0."""
    dealer, board, hidden, _ = rules.family.engine.new_table(rules)
    rows = np.empty((len(seeds), rules.cards), np.uint8)
    for row, seed in enumerate(seeds):
        deal_board(board, hidden, dealer, seed)
        rows[row] = hidden.stock[: rules.cards]
    return np.searchsorted(np.sort(rows[0]), rows)


def assert_uniform(counts):
    assert 0.001 < chisquare(counts).pvalue < 0.999


def test_each_card_is_as_likely_in_each_place():
    rows = orders(Rules(depth=0), range(60_000))
    counts = np.bincount((rows + 104 * np.arange(104)).ravel())
    # Rows and columns have fixed sums, so the statistic is 104/103 of one with 103^2 degrees.
    statistic = chisquare(counts).statistic * 103 / 104
    assert abs(statistic - 103**2) < 3.3 * np.sqrt(2 * 103**2)


def test_each_ordering_of_six_cards_is_as_likely():
    rows = orders(Rules(decks=1, ranks=3, depth=0), range(2**62, 2**62 + 72_000))
    patterns = np.argsort(rows[:, ::2], axis=1) @ 6 ** np.arange(6)
    counts = np.unique(patterns, return_counts=True)[1]
    assert len(counts) == 720
    assert_uniform(counts)


def test_twins_lie_as_far_apart_as_chance_has_it():
    places = np.argsort(orders(Rules(depth=0), range(20_000)), axis=1)
    counts = np.bincount(abs(places[:, 0] - places[:, 52]))[1:100]
    expected = 104 - np.arange(1, 100)
    assert 0.001 < chisquare(counts, expected / expected.sum() * counts.sum()).pvalue < 0.999


def test_neighbouring_seeds_are_unrelated():
    first = orders(Rules(decks=1, ranks=3, depth=0), range(40_000))[:, 0]
    assert_uniform(np.bincount(12 * first[::2] + first[1::2]))
