import json
import random
import re

import pytest
from hypothesis import given

from sim import InputError, Position, Rules
from tests.generators import positions, rule_sets, seeds

KLONDIKE = Position.deal("klondike", 4)
THIEVES = Position.deal("forty-thieves", 4)


def test_pysol_numbers_give_the_deals_of_the_outside_traces(reference_data):
    for trace in reference_data("traces.jsonl"):
        start = Position.from_pysol(Rules(**trace["rules"]), trace["number"]).play("draw")
        assert trace["position"].items() <= start.to_dict().items(), trace["game"]


def test_pysol_changes_generator_at_32000():
    def first_card(number):
        return Position.from_pysol("robie", number).to_dict()["stock"][0]

    pack = [rank + suit for suit in "CSHD" for rank in "A23456789TJQK"] * 2
    assert first_card(32_000) == pack[int(random.Random(32_000).random() * 104)]
    assert first_card(31_999) == pack[((31_999 * 214013 + 2531011) >> 16 & 0x7FFF) % 104]


@given(rule_sets(), seeds)
def test_a_deal_round_trips_through_every_form(rules, seed):
    deal = Position.deal(rules, seed)
    for text in (json.dumps(deal.to_dict()), json.dumps(deal.to_solvitaire()), deal.to_text()):
        assert Position.from_text(rules, text) == deal


@given(positions())
def test_any_position_round_trips_but_for_what_a_form_cannot_say(position):
    for text in (json.dumps(position.to_solvitaire()), position.to_text()):
        found, expected = Position.from_text(position.rules, text).to_dict(), position.to_dict()
        for key in ("tableau", "foundations", "waste", "stock"):
            assert found[key] == expected[key]


def test_solvitaires_conventions():
    ours, theirs = KLONDIKE.to_dict(), KLONDIKE.to_solvitaire()
    assert theirs["stock"][::-1] == [card.replace("T", "10") for card in ours["stock"]]
    assert [card.isupper() for card in theirs["tableau piles"][2]] == [False, False, True]
    lower = json.dumps(THIEVES.to_solvitaire()).lower()
    assert Position.from_text("forty-thieves", lower) == THIEVES


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        str.upper,
        lambda text: re.sub(r"\bT(?=[CDHS])", "10", text),
        lambda text: re.sub(
            r"(?<=\w)[CDHS]\b", lambda m: "♣♦♥♠"["CDHS".index(m[0])] + "\ufe0f", text
        ),
        lambda text: text.replace(" ", ", ").replace(":,", ":"),
        lambda text: text.replace(" ", "\t"),
        lambda text: "\ufeff# my deal\n\n" + text.replace("\n", " \r\n\r\n"),
        lambda text: re.sub(r"(?m)^t(\d)", r"Column \1", text),
        lambda text: re.sub(r"(?m)^\w+:", "", text),
        lambda text: re.sub(r"(?m)^t\d+:", "", text),
        lambda text: re.sub("[<>]", "", text),
        lambda text: "\n".join(text.splitlines()[::-1]),
    ],
)
def test_text_as_people_type_it(retype):
    for deal in (KLONDIKE, THIEVES, Position.deal("robie", 4)):
        assert Position.from_text(deal.rules, retype(deal.to_text())) == deal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no cards"),
        (THIEVES.to_text().replace("AS", "KD", 1), r"Missing: AS\. Surplus: KD\."),
        (THIEVES.to_text().replace("t3:", "t3: 1X"), "Line 3: '1X' is not a card"),
        (THIEVES.to_text().replace("t3:", "t2:"), "Line 3: 't2' is given twice"),
        (THIEVES.to_text().replace("t3:", "t11:"), "has columns 1 to 10"),
        (THIEVES.to_text().replace("stock:", "stok:"), "Did you mean 'stock'"),
        ("t1: AS <2S>", "face-down card lies on a face-up one"),
        ("AS 2S\n3S", "2 lines have no label"),
        ('{"tableau": [[}', "not valid JSON"),
        ('{"stock": [], "stock": []}', "given twice"),
        ('{"stock": [' + "9" * 5000 + "]}", "not valid JSON"),
        ("[[]]", "A position is a dict"),
        ("[" * 100_000, "not valid JSON"),
        ('{"tableau piles": [], "cells": []}', "Unknown Solvitaire key 'cells'"),
    ],
    ids=range(14),
)
def test_bad_text_says_what_to_mend(text, message):
    with pytest.raises(InputError, match=message):
        Position.from_text("forty-thieves", text)
