"""The compiled rules against outside answers and the plain reference engine."""

import pickle

import pytest
from hypothesis import given, strategies as st

from sim import IllegalMoveError, Position, Rules
from sim.cards import MAX_LEGAL_MOVES
from tests import reference
from tests.generators import arranged, rule_sets, seeds, starts


@pytest.mark.parametrize("file", ["traces.jsonl", "more-traces.jsonl"])
def test_every_step_of_the_outside_traces(reference_data, file):
    traces = reference_data(file)
    assert traces
    for trace in traces:
        position = Position.from_dict(trace.get("preset") or trace["rules"], trace["position"])
        for step in trace["steps"]:
            assert sorted(position.legal_moves()) == sorted(step["legal"]), trace["game"]
            position = position.play(step["move"])
        assert trace["final"].items() <= position.to_dict().items(), trace["game"]


def test_presets_are_the_games_of_the_outside_traces(reference_data):
    differently_named = {
        "Lucas": "waning-moon+groups=true",
        "Klondike by Threes": "klondike+draw=3",
    }
    for trace in reference_data("traces.jsonl"):
        spec = differently_named.get(trace["game"], trace["game"])
        assert Rules.parse(spec) == Rules(**trace["rules"])
    for trace in reference_data("more-traces.jsonl"):
        deal = Position.from_pysol(trace["game"], trace["number"])
        assert (
            deal.rules
            == Rules.parse(trace["preset"])
            == Rules.parse(trace.get("rules", deal.rules))
        )
        opened = deal.play("draw") if "waste" in trace["position"] else deal
        assert opened == Position.from_dict(deal.rules, trace["position"])


@given(rule_sets(), seeds)
def test_deals_match_the_reference(rules, seed):
    assert Position.deal(rules, seed).to_dict() == reference.deal(rules.to_dict(), seed)


@given(starts(), st.randoms(use_true_random=True))
def test_random_walks_match_the_reference_and_keep_the_pack(position, rng):
    rules, expected = position.rules.to_dict(), position.to_dict()
    for _ in range(80):
        moves = position.legal_moves()
        assert sorted(moves) == sorted(reference.legal_moves(rules, expected))
        assert (position.won, position.home) == (
            reference.is_won(expected),
            reference.home(expected),
        )
        if not moves:
            break
        kind = rng.choice(sorted({(move.source[0], move.target[0]) for move in moves}))
        move = rng.choice([m for m in moves if (m.source[0], m.target[0]) == kind])
        position, expected = position.play(move), reference.play(rules, expected, move)
        assert position.to_dict() == expected
        assert reference.all_cards(position.to_dict()) == sorted(reference.pack(rules))


@given(starts(), st.randoms(use_true_random=True))
def test_any_other_move_is_refused_with_a_reason(position, rng):
    cards, legal = reference.pack(position.rules.to_dict()), position.legal_moves()
    piles = [
        "w",
        "f",
        "k",
        "c1",
        "c3",
        "t16",
        *(f"t{n + 1}" for n in range(position.rules.columns)),
    ]
    tries = [f"{rng.choice(cards)}:{rng.choice(piles)}-{rng.choice(piles)}" for _ in range(20)]
    tries += [f"{m.card}:{m.source}-{rng.choice(piles)}" for m in legal if m.card]
    for move in {*tries, "draw", "redeal"} - set(legal):
        with pytest.raises(IllegalMoveError, match=rf"^{move} is illegal: \w+"):
            position.play(move)


def test_one_column_can_hold_three_whole_packs():
    rules = Rules(decks=3, columns=16, depth=[156] + [0] * 15, face_down=[155] + [0] * 15)
    position = Position.deal(rules, 1)
    for column in range(2, 17):
        position = position.play(f"{position.to_dict()['tableau'][0][-1]}:t1-t{column}")
    assert [len(column) for column in position.to_dict()["tableau"]] == [141] + [1] * 15


def test_a_position_with_very_many_moves():
    runs = [" ".join(rank + suit for rank in reference.RANKS[::-1]) for suit in "CDHS" * 2]
    position = arranged("josephine+columns=16+build=any", runs)
    assert len(position.legal_moves()) == 104 * 8 + 8 < MAX_LEGAL_MOVES


@pytest.mark.parametrize(
    ("spec", "counts"),
    [
        ("klondike", [3, 9, 27, 82, 259]),
        ("courtyard", [2, 5, 13, 39, 109]),
    ],
)
def test_pinned_counts_of_lines(spec, counts):
    level, found = [Position.deal(spec, 1)], []
    for _ in range(5):
        level = [position.play(move) for position in level for move in position.legal_moves()]
        found.append(len(level))
    assert found == counts


RICH_POSITIONS = {
    "two spaces, twins and cards to take back": (
        "forty-thieves",
        ["KS 9H 8H", "9H", "3D 7H", "7H 4C", "5C", "QD 3S", "JD TD", "2H 5C"],
        {"foundations": ["3C", "2C", "2S", "AH"], "waste": ["QD", "8H", "9D"]},
        [36, 1042, 25042],
    ),
    "runs that move as one": (
        "josephine+columns=5",
        ["KS 9H 8H 7H", "TH", "3D 9H", "AD 8H"],
        {"foundations": ["6H"], "waste": ["2D"]},
        [16, 206, 2448],
    ),
}


@pytest.mark.parametrize("name", RICH_POSITIONS)
def test_pinned_counts_of_lines_from_rich_positions(name):
    """The counts are those of the reference engine."""
    rules, tableau, piles, counts = RICH_POSITIONS[name]
    level, found = [arranged(rules, tableau, **piles)], []
    for _ in range(3):
        level = [position.play(move) for position in level for move in position.legal_moves()]
        found.append(len(level))
    assert found == counts


def test_a_position_is_a_value():
    start = Position.deal("emperor", 5)
    before = start.to_dict()
    start.play("draw")
    start.to_dict()["stock"].clear()
    assert start.to_dict() == before
    twins = {start, pickle.loads(pickle.dumps(start)), Position.from_dict("emperor", before)}
    assert twins == {start} != {start.play("draw")}
