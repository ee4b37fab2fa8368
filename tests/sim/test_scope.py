"""No rule option may inherit a proof, or slip past the tests' generators, unnoticed."""

import random

import pytest
from hypothesis import given, settings

from sim import Position, Rules, solve
from sim.families.thieves.options import OPTIONS
from sim.families.thieves.solver import scope
from sim.families.thieves.solver.scope import DEALING_OPTIONS, PROVED_FOR, is_proved_for
from tests.generators import arranged, rule_sets, small_position


def assert_every_option_varies(generated):
    for name, option in OPTIONS.items():
        seen = {str(getattr(rules, name)).lower() for rules in generated}
        words = option.values.split(", ")
        assert len(seen) > 1, f"the generator never varies {name}"
        assert {word for word in words if word.replace("-", "").isalpha()} <= seen, name


def test_the_generator_of_small_positions_varies_every_option():
    rng = random.Random(0)
    assert_every_option_varies([small_position(rng).rules for _ in range(200)])


def test_the_generator_of_rule_sets_varies_every_option():
    generated = []

    @settings(max_examples=100)
    @given(rule_sets())
    def collect(rules):
        generated.append(rules)

    collect()
    assert_every_option_varies(generated)


@pytest.mark.parametrize("rule", PROVED_FOR)
def test_each_proof_rule_speaks_of_every_option(rule):
    assert {*PROVED_FOR[rule], *DEALING_OPTIONS} == set(OPTIONS)


@pytest.mark.parametrize("change", [{"wrap": True}, {"spaces": "queen"}], ids=str)
def test_a_new_option_or_value_switches_every_proof_off(monkeypatch, change):
    lost = Position.deal("forty-thieves+ranks=5+columns=2+spaces=none", 0)
    assert solve(lost).verdict == "unwinnable"
    known = scope.options_left
    monkeypatch.setattr(scope, "options_left", lambda position: known(position) | change)
    assert not any(is_proved_for(rule, lost) for rule in PROVED_FOR)
    assert solve(lost, 2000, deep=True).verdict == "unknown"


def test_the_order_game_applies_once_no_redeal_or_refill_is_to_come():
    def applies(position):
        return is_proved_for("order_game", position)

    for rules in ("robie", "josephine+draw=3", "sixty-thieves+face_down=2+take_back=false"):
        assert applies(Position.deal(rules, 0))
    for rules in ("streets", "forty-and-eight", "corona"):
        assert not applies(Position.deal(rules, 0))
    layout = Position.deal("forty-and-eight", 0).to_dict()
    assert applies(Position.from_dict("forty-and-eight", layout | {"redeals_used": 1}))
    others = ["KD", "KH", "KS"] * 2
    assert applies(arranged(Rules.parse("corona"), ["KC"], foundations=[*others, "KC", "QC"]))
