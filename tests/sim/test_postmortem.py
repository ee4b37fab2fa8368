"""Post-mortems of short-pack games, against search with no pruning."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from sim import Game, InputError, Position, play, postmortem
from sim.families.thieves.solver.quick import try_proof
from tests import expected_log, reference

SHORT_PACKS = [
    "forty-thieves+decks=1+ranks=6+columns=3+depth=3+take_back=false",
    "forty-thieves+ranks=3+columns=1+depth=3+take_back=false",
    "robie+decks=1+ranks=6+columns=1",
    "emperor+decks=1+ranks=6+columns=2+draw=2+redeals=1",
    "corona+decks=1+ranks=6+columns=2",
]
SIZE = 3_000_000


@cache
def lost_games():
    rng = random.Random(0)
    games = (
        play(Position.deal(rules, seed), rng.choice(["random", "greedy", "tips"]))
        for rules in SHORT_PACKS
        for seed in range(50)
    )
    return [game for game in games if not game.won]


@cache
def is_winnable(position):
    proof = try_proof(position, SIZE, SIZE, pruning=())
    assert proof.lost or proof.steps is not None, position
    return not proof.lost


def test_every_fatal_and_saving_move_is_confirmed():
    kinds = Counter()
    for game in lost_games():
        found, positions = postmortem(game, SIZE), game.positions()
        kinds[found.fatal_kind] += 1
        if found.first_lost_ply == 0:
            assert not is_winnable(game.start)
            assert (found.last_winnable_ply, found.fatal_move, found.winning_line) == (
                None,
                None,
                [],
            )
            continue
        before = positions[found.last_winnable_ply]
        line = reference.replay(game.start.rules.to_dict(), before.to_dict(), found.winning_line)
        assert reference.is_won(line[-1])
        if found.fatal_kind == "stop":
            assert (before, found.first_lost_ply, found.saving_move) == (positions[-1], None, None)
            continue
        after = positions[found.first_lost_ply]
        assert before.play(found.fatal_move) == after
        assert not is_winnable(after)
        assert is_winnable(before.play(found.saving_move))
        assert found.winning_line[0] == found.saving_move
        described = expected_log.describe(found.fatal_move, before.to_dict(), after.to_dict())
        assert found.fatal_kind == described[0]
        assert found.least_drawn_after == found.most_drawn_after
        if not game.start.rules.redeals:
            assert found.least_drawn_after == len(after.to_dict()["stock"])
    assert {None, "draw", "build", "space"} <= set(kinds)
    assert kinds.total() - kinds[None] > 40


def test_a_small_budget_keeps_a_bracket_and_never_guesses():
    brackets = 0
    for game in lost_games():
        exact, rough = postmortem(game, SIZE), postmortem(game, budget=30)
        if rough.last_winnable_ply is not None:
            assert rough.last_winnable_ply <= exact.last_winnable_ply
        if rough.first_lost_ply is not None:
            assert rough.first_lost_ply >= exact.first_lost_ply
        assert rough.least_drawn_after <= exact.least_drawn_after <= rough.most_drawn_after
        assert rough.fatal_move in (None, exact.fatal_move)
        assert (rough.saving_move is None) == (rough.fatal_move is None)
        brackets += rough.fatal_move != exact.fatal_move
    assert brackets > 10


def test_giving_up_a_won_position_is_a_stop_and_a_win_has_no_post_mortem():
    games = (play(Position.deal("robie+ranks=4", seed), "tips") for seed in range(9))
    game = next(game for game in games if game.won)
    found = postmortem(Game(game.start, game.moves[:-2], "stalled"))
    assert (found.fatal_kind, found.last_winnable_ply) == ("stop", len(game.moves) - 2)
    for ending in ("won", "stalled"):
        with pytest.raises(InputError, match="was won"):
            postmortem(Game(game.start, game.moves, ending))


def test_a_games_moves_may_be_plain_text():
    game = next(game for game in lost_games() if postmortem(game, SIZE).fatal_kind)
    as_text = replace(game, moves=[str.__str__(move) for move in game.moves])
    assert {type(move) for move in as_text.moves} == {str}
    assert postmortem(as_text, SIZE) == postmortem(game, SIZE)
