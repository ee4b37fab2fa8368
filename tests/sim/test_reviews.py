"""Fair reviews of games."""

import json
import random

import numpy as np
import pytest

from sim import Game, InputError, Move, Position, View, play, review
from sim.reviewing.chances import chance, corrected_odds
from sim.reviewing.mistakes import Mistake, without_repeats
from tests.commands import thieves

SMALL = "forty-thieves+ranks=6+columns=3+depth=4"
#: The ace must go home before the draw. Otherwise a card covers it that can go nowhere.
TRAP_RULES = "forty-thieves+decks=1+ranks=4+columns=1+depth=1+take_back=false"
TRAP = {
    "tableau": [["2C"]],
    "foundations": ["4D", "4H", "4S"],
    "waste": ["AC"],
    "stock": ["4C", "3C"],
}
pytestmark = pytest.mark.usefixtures("few_playouts")


def test_throwing_away_a_certain_win_is_a_mistake_that_costs_everything():
    start = Position.from_dict(TRAP_RULES, TRAP | {"tableau": [["3C", "2C"]], "stock": ["4C"]})
    found = review(Game(start, [], "abandoned"))
    [mistake] = found.mistakes
    assert (found.chances, found.outcome) == ([1], "mistake")
    assert (mistake.ply, mistake.move) == (0, None)
    assert mistake.low == 1
    assert found.summary == "The game was left with a chance of 100% still to play for."


def test_stopping_costs_exactly_the_chance_that_was_left():
    games = (Game(Position.deal(SMALL, seed), [], "abandoned") for seed in range(6))
    stopped = [found for found in map(review, games) if found.mistakes]
    assert any(found.chances[0] < 1 for found in stopped)
    assert all(found.chances == [round(found.mistakes[0].cost, 4)] for found in stopped)


def test_a_better_line_may_turn_up_the_last_hidden_card_and_play_on():
    layout = TRAP | {"tableau": [["4C", "3C", "2C"]], "face_down": [1], "stock": []}
    [mistake] = review(Game(Position.from_dict(TRAP_RULES, layout), [], "abandoned")).mistakes
    assert (mistake.better[-1], mistake.aim) == ("4C:t1-f", "turn-up")


def test_a_draw_that_buries_the_needed_card_is_named_with_the_better_move():
    start = Position.from_dict(TRAP_RULES, TRAP)
    rest = play(start.play("draw"), "planner")
    found = review(Game(start, [Move("draw"), *rest.moves], rest.ending))
    [mistake] = found.mistakes
    assert (mistake.ply, mistake.move, mistake.better[0]) == (0, "draw", "AC:w-f")
    assert (mistake.kind, mistake.aim) == ("draw", "space")
    assert 0.8 < mistake.low < mistake.cost == mistake.high == 1


@pytest.mark.parametrize(
    "rules", [SMALL, "klondike+draw=3", "spider-1-suit+columns=6", "crescent+face_down=all"]
)
def test_a_review_is_the_same_however_the_cards_that_were_never_seen_lie(rules, monkeypatch):
    monkeypatch.setattr("sim.reviewing.reviews._PLAYOUTS", 6)
    monkeypatch.setattr("sim.reviewing.mistakes._FRESH_PAIRS", 6)
    start = Position.deal(rules, 1)
    moves = play(start, "greedy").moves[:4]
    game = Game(start, moves, "abandoned")
    views = list(map(View.of, game.positions()))
    layout, end = start.to_dict(), views[-1]
    hidden = [(layout["stock"], -1 - row) for row in range(len(end.stock))]
    for column, rows in zip(layout["tableau"], end.face_down, strict=True):
        hidden += [(column, row) for row in range(rows)]
    cards = random.Random(1).sample([pile[row] for pile, row in hidden], len(hidden))
    for (pile, row), card in zip(hidden, cards, strict=True):
        pile[row] = card
    other = Game(Position.from_dict(rules, layout), moves, "abandoned")
    assert other.start != start
    assert list(map(View.of, other.positions())) == views
    found = review(game)
    assert found == review(other)
    assert len(found.chances) == 5
    assert all(0 < value < 1 for value in found.chances)


def test_the_planner_makes_no_mistake_by_its_own_measure_and_each_outcome_is_told():
    games = [play(Position.deal(SMALL, seed), "planner") for seed in (2, 3, 14)]
    reviews = list(map(review, games))
    assert [found.mistakes for found in reviews] == [[]] * len(games)
    assert [found.chances[-1] for found in reviews] == [game.won for game in games]
    assert [found.outcome == "won" for found in reviews] == [game.won for game in games]
    assert {found.outcome for found in reviews} == {"won", "deal", "luck"}


def test_with_nothing_hidden_the_chance_falls_once_and_never_rises():
    start = Position.deal("crescent", 2)
    found = review(Game(start, play(start, "tips").moves[:6], "abandoned"))
    assert found.chances[0] == 1
    assert found.chances == sorted(found.chances, reverse=True)
    assert len(found.mistakes) == 1


def test_the_cards_are_not_blamed_where_none_was_hidden():
    found = review(Game(Position.deal("crescent", 3), [], "abandoned"))
    assert found.summary == "No move was a clear mistake."


def test_playouts_correct_a_network_that_is_wrong_all_through_a_game():
    turns, playouts = np.arange(40), np.full(40, 10)
    corrected = corrected_odds(np.full(40, -3.0), turns, np.full(40, 7), playouts)
    assert chance(corrected) == pytest.approx(0.7, abs=0.04)


def test_a_move_that_was_missed_on_several_turns_counts_once():
    def missed(ply, better, cost):
        return Mistake(ply, Move("draw"), [Move(better)], cost, 0, 1, "draw", "home")

    mistakes = [missed(3, "AC:t1-f", 0.1), missed(4, "AC:t1-f", 0.2), missed(1, "AD:t1-f", 0.1)]
    assert [mistake.ply for mistake in without_repeats(mistakes)] == [1, 4]


def test_a_very_long_game_is_refused():
    with pytest.raises(InputError, match="at most 5,000"):
        review(Game(Position.deal("robie", 1), [Move("draw")] * 5001, "limit"))


def test_the_command_plays_a_game_that_is_not_stored(tmp_path):
    arguments = "review", "3", f"--rules={SMALL}", "--strategy=greedy"
    found = review(game := play(Position.deal(SMALL, 3), "greedy"))
    assert found.summary in thieves(*arguments, data=tmp_path / "none").out
    printed = json.loads(thieves(*arguments, "--format=json", data=tmp_path / "none").out)
    assert printed["chances"] == found.chances
    assert len(found.chances) == len(game.moves) + 1
