"""Spider and Crescent: their rules, forms, players and solver."""

import csv
import hashlib
import io
import json
import pickle
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from sim import (
    Game,
    IllegalMoveError,
    InputError,
    Move,
    Position,
    Rules,
    View,
    play,
    postmortem,
    solve,
)
from sim.cards import PILE_NAMES
from sim.formats.text import CARD_COLUMNS, to_card_rows
from sim.game import positions_along
from sim.moves import move_from_code
from sim.search.complete_search import search_completely
from sim.solving.limits import unwatched
from sim.strategies.recorded import as_single_moves, end_of
from tests import reference_families as plain
from tests.commands import thieves
from tests.generators import other_rule_sets as rule_sets, other_starts as starts, scattered, seeds

PLAYERS = [
    "random",
    "tap",
    "greedy",
    "tips",
    "average",
    "planner+effort=2+taps=true",
    "expert+effort=2",
]
rngs = st.randoms(use_true_random=True)


@given(rule_sets, seeds)
def test_deals_match_the_plain_engines(rules, seed):
    expected = plain.engine_of(rules.to_dict()).deal(rules.to_dict(), seed)
    assert Position.deal(rules, seed).to_dict() == expected
    assert Rules.parse(rules.label) == pickle.loads(pickle.dumps(rules)) == rules


@given(starts, rngs)
def test_random_walks_match_the_plain_engines(position, rng):
    rules, expected = position.rules.to_dict(), position.to_dict()
    engine = plain.engine_of(rules)
    for _ in range(50):
        moves = position.legal_moves()
        assert sorted(moves) == sorted(engine.legal_moves(rules, expected))
        assert position.won == plain.is_won(expected)
        if not moves:
            break
        kind = rng.choice(sorted({(move.source[0], move.target[0]) for move in moves}))
        move = rng.choice([m for m in moves if (m.source[0], m.target[0]) == kind])
        position, expected = position.play(move), engine.play(rules, expected, move)
        assert position.to_dict() == expected
    assert Position.from_dict(rules, expected).home == position.home


@given(starts, rngs)
def test_any_other_move_is_refused_with_a_reason(position, rng):
    piles, legal = sorted(set(PILE_NAMES.values()) - {"s"}), position.legal_moves()
    held = [
        (card, pile.in_moves) for pile in position._piles if pile.takes_cards for card in pile.cards
    ]
    tries = [
        f"{card}:{source}-{rng.choice(piles)}"
        for card, source in rng.sample(held, min(len(held), 30))
    ]
    tries += [f"{m.card}:{m.source}-{rng.choice(piles)}" for m in legal if m.card]
    for move in {*tries, f"AC:{rng.choice(piles)}-t1", "draw", "redeal"} - set(legal):
        with pytest.raises(IllegalMoveError, match=rf"^{move} is illegal: \w+"):
            position.play(move)


@given(starts)
def test_every_form_of_a_position_reads_back(position):
    csv.writer(rows := io.StringIO()).writerows([CARD_COLUMNS, *to_card_rows(position._layout)])
    for text in (position.to_text(), json.dumps(position.to_dict()), rows.getvalue()):
        assert Position.from_text(position.rules, text) == position
    assert "t1" in str(position)
    assert position._repr_svg_().startswith("<svg")


@pytest.mark.parametrize("rules", ["spider-2-suits", "crescent", "squadron"])
def test_a_pack_in_dealing_order_is_its_deal(rules):
    layout = Position.deal(rules, 5).to_dict()
    rows = [column[row] for row in range(6) for column in layout["tableau"] if row < len(column)]
    pack = " ".join([*layout.get("cells", []), *rows, *layout.get("stock", [])])
    assert Position.from_text(rules, pack).to_dict() == layout


@pytest.mark.parametrize(
    ("rules", "change", "message"),
    [
        ("spider", {"foundations": ["QC"]}, "List a king for each run"),
        ("spider", {"waste": ["QC"]}, "spider has no waste"),
        ("crescent", {"foundations": ["AC", "AC"]}, "under king_foundations"),
        ("crescent", {"redeals_used": 4}, "from 0 to 3"),
        ("squadron", {"cells": [None] * 4}, "4 cells, but squadron has 3"),
        ("forty-thieves", {"cells": ["QC"]}, "forty-thieves has no cells"),
    ],
)
def test_a_position_that_its_game_cannot_have_is_refused(rules, change, message):
    with pytest.raises(InputError, match=message):
        Position.from_dict(rules, Position.deal(rules, 1).to_dict() | change)


@given(starts)
def test_a_carried_run_arrives_whole_by_legal_moves(position):
    for move in map(move_from_code, position.rules.family.engine.carries(position._board)[:5]):
        before = position.to_dict()
        line = [single for single in as_single_moves(position, move) if single.target != "f"]
        after = plain.replay(position.rules.to_dict(), before, line)[-1]
        assert after == plain.Spider.play({}, before, move)


@settings(max_examples=150)
@given(starts, st.sampled_from([*PLAYERS, "planner+effort=1+peek=10"]))
def test_games_are_legal_and_end_as_they_say(start, strategy):
    if "peek" in strategy and start.rules.family.name == "crescent":
        strategy = "planner+effort=1"
    rules, game = start.rules.to_dict(), play(start, strategy)
    end = plain.replay(rules, start.to_dict(), game.moves)[-1]
    has_moves = plain.engine_of(rules).legal_moves(rules, end)
    assert game.ending == ("won" if plain.is_won(end) else "stalled" if has_moves else "blocked")
    facts = end_of(game)
    assert facts["face_down"] == sum(end["face_down"])
    assert game.won or (facts["cause"] in start.rules.family.causes and facts["key_card"])


def by_dice(view, moves):
    return random.choice(moves) if view.ply < 30 else None


def plays_blind(start, strategy, rng):
    """Whether play is the same, while it looks the same, with the unseen cards shuffled."""
    other = View.of(start).sample(rng)
    lines = ([*play(position, strategy).moves, None] for position in (start, other))
    for ours, theirs in zip(*lines, strict=False):
        if View.of(start) != View.of(other) or ours != theirs or not ours:
            break
        start, other = start.play(ours), other.play(ours)
    return ours == theirs or View.of(start) != View.of(other)


@given(starts, st.sampled_from([*PLAYERS, by_dice]), rngs)
def test_unseen_cards_change_no_move_of_a_fair_player(start, strategy, rng):
    assert plays_blind(start, strategy, rng)


@pytest.mark.parametrize(
    ("rules", "strategy"),
    [("spider+face_down=0", "planner+effort=5+peek=10"), ("spider-2-suits", "solver+budget=60k")],
)
def test_that_check_catches_a_player_who_sees_more(rules, strategy):
    deals = (Position.deal(rules, seed) for seed in range(10))
    assert not all(plays_blind(deal, strategy, random.Random(0)) for deal in deals)


@pytest.mark.parametrize(
    "game", ["spider+columns=4", "spider-2-suits+columns=4", "crescent+redeals=1"]
)
def test_verdicts_match_a_search_with_no_pruning(game):
    rng, verdicts = random.Random(game), Counter()
    for _ in range(70):
        base = Rules.parse(game)
        flags = {
            name: rng.random() < 0.5 for name, v in base.options.items() if isinstance(v, bool)
        }
        start = scattered(base.replace(**flags), rng, rng.uniform(0.8, 1))
        if (truth := plain.can_win(start.rules.to_dict(), start.to_dict(), 300)) is None:
            continue
        found, proof = solve(start), search_completely(start, 10**5, 10**5, unwatched)
        assert (found.verdict == "winnable", proof.lost) == (truth, not truth)
        assert (
            plain.is_won(plain.replay(start.rules.to_dict(), start.to_dict(), found.moves)[-1])
            == truth
        )
        verdicts[found.verdict] += 1
    assert verdicts.keys() == {"winnable", "unwinnable"}


@pytest.mark.parametrize("rules", ["spider-2-suits", "crescent"])
def test_a_post_mortem_brackets_the_loss_of_a_winnable_deal(rules):
    games = (play(Position.deal(rules, seed), "greedy") for seed in range(20))
    game = next(g for g in games if not g.won and solve(g.start, "200k").verdict == "winnable")
    found = postmortem(game, "200k")
    assert 0 <= found.last_winnable_ply < (found.first_lost_ply or len(game.moves) + 1)
    line = [*game.moves[: found.last_winnable_ply], *found.winning_line]
    assert plain.is_won(plain.replay(game.start.rules.to_dict(), game.start.to_dict(), line)[-1])


@pytest.mark.parametrize("rules", ["spider-2-suits", "crescent", "squadron"])
def test_each_level_beats_the_one_below(rules):
    deals = [Position.deal(rules, seed) for seed in range(25)]
    homes = [
        sum(end_of(play(d, s))["home"] for d in deals) for s in ("random", "beginner", "average")
    ]
    assert homes == sorted(set(homes))


@pytest.mark.parametrize(
    ("rules", "strategy", "message"),
    [
        ("spider", "tips+low_home=false", "advice for Forty Thieves. Leave out low_home"),
        ("crescent", "planner+peek=1", "no stock to peek at"),
        ("spider", "expert+samples=2", "makes no guesses"),
    ],
)
def test_a_setting_that_does_not_apply_is_refused_with_the_reason(rules, strategy, message):
    with pytest.raises(InputError, match=message):
        play(Position.deal(rules, 0), strategy)


def spider_end(*columns, stock=""):
    """One run of clubs is still out."""
    tableau = [column.split() for column in columns]
    down = [sum(card[0] == "<" for card in column) for column in tableau]
    layout = {
        "tableau": [[card.strip("<") for card in column] for column in tableau],
        "face_down": down,
    }
    layout |= {"foundations": ["KC"] * 7, "stock": stock.split()}
    return Position.from_dict("spider-1-suit+columns=4+draw_with_spaces=true", layout)


@pytest.mark.parametrize(
    ("start", "moves", "cause", "key_card", "breaks"),
    [
        (("KC QC JC TC", "9C 7C", "8C 6C 5C", "4C 3C 2C", "AC"), [], "rows-undealt", "9C", 2),
        (("AC 5C 4C 3C", "KC QC", "<2C TC", "6C 7C 8C 9C JC", ""), [], "never-a-space", "6C", 5),
        (
            ("KC QC JC TC", "9C 8C 7C 6C", "", "", "AC 2C 3C 4C 5C"),
            ["draw"] * 2,
            "space-buried-early",
            "9C",
            3,
        ),
        (
            ("KC QC JC TC 9C", "8C 7C 6C 5C", "", "", "AC 2C 3C 4C"),
            ["draw"],
            "space-buried-last",
            "8C",
            2,
        ),
        (("<AC KC QC JC", "", "TC 9C", "2C 3C 4C 5C 6C 7C 8C", ""), [], "cards-face-down", "TC", 6),
        (("AC KC QC JC", "", "TC 9C", "2C 3C 4C 5C 6C 7C 8C", ""), [], "broken-runs", "TC", 7),
    ],
)
def test_each_of_spiders_dead_ends(start, moves, cause, key_card, breaks):
    end = end_of(Game(spider_end(*start[:-1], stock=start[-1]), list(map(Move, moves)), "stalled"))
    assert (end["cause"], end["key_card"], end["breaks"]) == (cause, key_card, breaks)


@pytest.mark.parametrize(
    ("columns", "cause", "depth"),
    [
        (["QC KD", "KC JC", "AH"], "left-unplayed", 0),
        (["KC JC KD QC AH"], "under-own-suit", 3),
        (["JC KD", "KC QC AH"], "at-the-bottom", 1),
        (["KC JC KD", "QC AH"], "under-other-suits", 1),
    ],
)
def test_each_of_crescents_dead_ends(columns, cause, depth):
    tableau = [column.split() for column in columns]
    layout = {
        "tableau": tableau + [[]] * (16 - len(tableau)),
        "foundations": ["TC", "QD", "KH", "KS"],
    }
    start = Position.from_dict("crescent", layout | {"king_foundations": ["AC", "AD", "2H", "AS"]})
    end = end_of(Game(start, [], "stalled"))
    assert (end["cause"], end["key_card"], end["key_depth"]) == (cause, "JC", depth)


# If one of these changes, so has play: raise the strategy's version, and change the pin.
@pytest.mark.parametrize("rules", ["spider-1-suit", "crescent"])
def test_a_won_position_needs_no_move_and_a_drawing_is_told_from_a_position(rules):
    deal = Position.deal(rules, 0)
    end = positions_along(deal, solve(deal).moves)[-1]
    assert (solve(end).verdict, solve(end).moves) == ("winnable", [])
    drawing = thieves("deal", 0, f"--rules={rules}").out
    Path("board.txt").write_text(drawing)
    error = thieves("solve", "--position=board.txt", f"--rules={rules}", code=2).err
    assert "This is a drawing" in error


FINGERPRINTS = {
    "random": "42d7dd258309d7b5",
    "tap": "5fb79b6e23b5415a",
    "greedy": "f84b45ad4882b5f9",
    "tips": "04c11ed6eb801dfb",
    "planner": "9d61dd638ff3a1e3",
    "planner+effort=5": "01d4f0c750031cdb",
    "expert+effort=5": "3089dc7bac72734c",
    "solver+budget=60k": "e016700c687a062b",
}


@pytest.mark.parametrize("strategy", FINGERPRINTS)
def test_fingerprint(strategy):
    games = (
        play(Position.deal(rules, seed), strategy)
        for rules in ("spider", "spider-1-suit", "crescent", "crescent+face_down=all", "squadron")
        for seed in range(2)
    )
    lines = " ".join(move for game in games for move in game.moves)
    assert hashlib.sha256(lines.encode()).hexdigest()[:16] == FINGERPRINTS[strategy]
