import pickle

import pytest
from hypothesis import given

from sim import IllegalMoveError, InputError, Position, Rules, Strategy
from sim.rules import presets
from tests.generators import rule_sets


@pytest.mark.parametrize(
    ("spec", "label"),
    [
        ("Robie", "robie"),
        ("forty-thieves+depth=0", "robie"),
        ("Napoleon at St. Helena", "forty-thieves"),
        ("BIG_FORTY", "forty-thieves"),
        ("Fortune's Favor", "fortunes-favor"),
        (" robie + Redeals = 1 ", "robie+redeals=1"),
        ("robie+take-back=No+redeals=Unlimited", "robie+take_back=false+redeals=unlimited"),
        ("forty-thieves+depth=4,4,4,4,4,4,4,4,4,4", "forty-thieves"),
        ("forty-thieves+columns=3+depth=[1, 2, 3]", "forty-thieves+columns=3+depth=1,2,3"),
        ("klondike+draw=3+build=suit", "klondike+build=suit+draw=3"),
        ("forty-thieves+redeals=1+groups=true", "forty-thieves+groups=true+redeals=1"),
        ("lucas+redeals=1", "lucas+redeals=1"),
        ("Napoleon's Folly", "forty-thieves+build=other-suit"),
        ("express+columns=15", "forty-thieves+decks=3+columns=15+depth=3"),
        ("forty-thieves+cells=3+cells_dealt=true", "squadron"),
        ("robie+cells_dealt=true", "robie"),
        ("spider+suits=2+face_down=9", "spider-2-suits"),
        ("Crescent+face_down=5", "crescent+face_down=all"),
    ],
)
def test_one_rule_set_has_one_label(spec, label):
    assert Rules.parse(spec).label == label
    assert {Rules.parse(spec)} == {Rules.parse(label)}


def test_presets_are_distinct_and_keep_their_names():
    assert len(set(presets().values())) == len(presets()) == 44
    assert [rules.label for rules in presets().values()][:24] == list(presets())[:24]
    assert Rules() == Rules.parse("forty-thieves")
    assert Rules.parse("lucas") == Rules(columns=13, depth=3, aces_out=True)
    assert Rules.parse("fortunes-favor") == Rules(
        decks=1, columns=12, depth=1, spaces="refill", aces_out=True, take_back=False
    )


@given(rule_sets())
def test_rules_round_trip(rules):
    assert Rules.parse(rules.label) == Rules(**rules.to_dict()) == rules
    assert pickle.loads(pickle.dumps(rules)) == Rules.parse(rules.to_dict()) == rules


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("fourty-theives", "Did you mean 'forty-thieves'"),
        ("zzz", "Choose from: forty-thieves"),
        ("freecell", "game 'freecell'. Choose from: forty-thieves.*, spider, .*crescent"),
        ("spider+redeals=1", "option 'redeals'. Choose from: suits, columns"),
        ("spider+suits=3", "1, 2 or 4"),
        ("robie+redeal=1", "Did you mean 'redeals'"),
        ("robie+build=alternating", "Did you mean 'alternate'"),
        ("robie+redeals=unlimted", "Did you mean 'unlimited'"),
        ("robie+redeals=-1", "0 to 1000 or 'unlimited'"),
        ("robie+groups=maybe", "true or false"),
        ("robie+groups", "name=value"),
        ("redeals=1", "must start with a name"),
        ("", "Write it like"),
        ("robie+draw=2+draw=3", "given twice"),
        ("robie+decks=4", "from 1 to 3, not 4"),
        ("robie+ranks=2", "from 3 to 13"),
        ("robie+columns=17", "from 1 to 16"),
        ("robie+draw=1.5", "whole number"),
        ("robie+depth=11", "need 110 cards, but the pack has only 104"),
        ("san-juan-hill+depth=10", "only 96 without its aces"),
        ("forty-thieves+face_down=4", "less than depth"),
        ("robie+face_down=1", "less than depth"),
        ("klondike+columns=8", "7 numbers for 8 columns"),
    ],
)
def test_bad_rules_say_what_to_mend(spec, message):
    with pytest.raises(InputError, match=message):
        Rules.parse(spec)


@pytest.mark.parametrize(
    "options", [{"decks": True}, {"depth": None}, {"depth": []}, {"colums": 9}]
)
def test_bad_keyword_options(options):
    with pytest.raises(InputError):
        Rules(**options)


def test_a_strategy_has_one_label():
    strategy = Strategy.parse("TIPS+feed-one=off+Hold_Space=0+low_home=true")
    assert strategy.label == "tips+hold_space=false+feed_one=false"
    assert Strategy.parse(strategy.label) == strategy
    assert Strategy.parse("tips+low_home=true") == Strategy.parse("tips")
    assert Strategy("tips", 0, (("feed_one", False),)).label == "tips@0+feed_one=false"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("tips+hold_spaces=false", "Did you mean 'hold_space'"),
        ("greedy+depth=2", "There are none"),
        ("tips@0", "Only version 3"),
    ],
)
def test_bad_strategies_say_what_to_mend(spec, message):
    with pytest.raises(InputError, match=message):
        Strategy.parse(spec)


def test_a_run_that_a_space_refuses_is_told_why():
    pack = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
    tableau = [["8S", "7H"], ["9D", "2C"], [], [], [], [], []]
    stock = [card for card in pack if card not in ("8S", "7H", "9D", "2C")]
    position = Position.from_dict("klondike", {"tableau": tableau, "stock": stock})
    for move, reason in {
        "8S:t1-t3": "an empty column takes only a king",
        "8S:t1-t2": "8S does not go on 2C",
        "9D:t2-t3": "the cards on 9D are not built down in alternate colours",
    }.items():
        with pytest.raises(IllegalMoveError, match=reason):
            position.play(move)
