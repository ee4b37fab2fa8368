"""Making winning lines short."""

from hypothesis import given, settings

from sim import Move, Position, play, solve
from sim.solving.verdicts import shortened
from tests.generators import arranged, rule_sets, starts
from tests.reference import assert_wins

OTHER_SUITS = ["3D", "3H", "3S"]


def test_a_shortened_line_still_wins_and_is_no_longer():
    savings = []

    @settings(max_examples=80)
    @given(starts(rule_sets(max_ranks=6)))
    def check(position):
        for game in (play(position, "random"), play(position, "tips")):
            if game.won:
                line = shortened(position, game.moves)
                assert_wins(position, line)
                savings.append(len(game.moves) - len(line))

    check()
    assert min(savings) >= 0
    assert sum(saved > 0 for saved in savings) >= 10


def test_a_card_is_played_when_it_first_comes_up():
    rules = "robie+decks=1+ranks=3+columns=2+redeals=unlimited"
    start = arranged(rules, [], foundations=OTHER_SUITS, stock=["AC", "3C", "2C"])
    line = "draw draw 3C:w-t1 draw redeal draw AC:w-f draw 2C:w-f 3C:t1-f"
    short = shortened(start, map(Move, line.split()))
    assert short == ["draw", "AC:w-f", "draw", "draw", "2C:w-f", "3C:w-f"]


def test_klondike_wins_have_few_needless_draws():
    assert len(solve(Position.deal("klondike", 4)).moves) <= 170
