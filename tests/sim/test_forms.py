import csv
import io
import json
import random
import re
from itertools import zip_longest

import pytest
from hypothesis import given

from sim import InputError, Position, Rules
from sim.formats.other_programs import lost_in_solvitaire
from sim.formats.text import CARD_COLUMNS, FORMS, to_card_rows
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
    rules, rows = position.rules, io.StringIO()
    csv.writer(rows).writerows([CARD_COLUMNS, *to_card_rows(position._layout)])
    for text in (json.dumps(position.to_dict()), position.to_text(), rows.getvalue()):
        assert Position.from_text(rules, text) == position
    found = Position.from_text(rules, json.dumps(position.to_solvitaire()))
    assert found == position or lost_in_solvitaire(rules, position._layout)
    for key in ("tableau", "foundations", "waste", "stock"):
        assert found.to_dict()[key] == position.to_dict()[key]


def rows_and_stock(deal):
    layout = deal.to_dict()
    rows = [list(filter(None, row)) for row in zip_longest(*layout["tableau"])]
    return rows, layout["stock"]


def lines(piles, label=""):
    return "".join(f"{label.format(n)} {' '.join(pile)}\n" for n, pile in enumerate(piles, 1))


def wrapped(cards, width):
    return lines(cards[start : start + width] for start in range(0, len(cards), width))


def in_digits(card):
    return f"{'A23456789TJQK'.index(card[0]) + 1:02}{'CDHS'.index(card[1]) + 1}"


@pytest.mark.parametrize("rules", ["forty-thieves", "klondike", "lucas", "emperor", "robie"])
def test_a_deal_in_rows_or_in_dealing_order_is_that_deal(rules):
    deal = Position.deal(rules, 5)
    rows, stock = rows_and_stock(deal)
    pack = [card for pile in (*rows, stock) for card in pile]
    for text in [
        lines([*rows, stock]),
        "t1 t2 t3\n" + lines(rows) + "Stock:" + wrapped(stock, 10 if rows else 200),
        lines(rows, "{}:") + f"stock: {' '.join(stock)}",
        lines(rows, "Row {}:") + f"stock: {' '.join(stock)}",
        *(wrapped(pack, width) for width in (1, 10, 13, 200)),
        "".join(pack).lower(),
        " ".join(card[::-1] for card in pack),
        "".join(map(in_digits, pack)),
        json.dumps(pack),
        json.dumps({"cards": pack}),
    ]:
        assert Position.from_text(rules, text) == deal, text
    as_tableau = json.dumps({"tableau": rows, "stock": stock})
    if rules == "klondike":
        with pytest.raises(InputError, match="could be the rows of klondike, or its columns"):
            Position.from_text(rules, as_tableau)
    else:
        assert Position.from_text(rules, as_tableau) == deal


def test_lines_that_could_be_read_two_ways_follow_their_labels_or_are_refused():
    square = Position.deal("forty-thieves+columns=8+depth=8", 5)
    rows, stock = rows_and_stock(square)
    assert Position.from_text(square.rules, lines(rows, "row {}:") + lines([stock])) == square
    (rows, stock), columns = rows_and_stock(THIEVES), THIEVES.to_dict()["tableau"]
    assert Position.from_text(THIEVES.rules, lines([stock], "stock:") + lines(columns)) == THIEVES
    for text, message in [
        (lines(columns) + wrapped(stock, 4), "could be the columns"),
        (lines(rows, "pile {}:") + lines([stock], "stock:"), "look like the rows"),
        (lines(rows) + lines([stock[1:]], "stock:") + f"waste: {stock[0]}", "look like the rows"),
        (lines(rows[::-1], "row 4:"), "rows in order"),
    ]:
        with pytest.raises(InputError, match=message):
            Position.from_text("forty-thieves", text)
    piles = [line.partition(":")[2] for line in KLONDIKE.to_text().splitlines()]
    from_the_right = Position.from_text("klondike", "\n".join([*piles[6::-1], piles[-1]]))
    assert from_the_right.to_dict()["tableau"] == KLONDIKE.to_dict()["tableau"][::-1]


def test_a_deal_that_marks_no_card_as_face_down_is_turned_and_says_so():
    ours = {key: value for key, value in KLONDIKE.to_dict().items() if key != "face_down"}
    theirs = KLONDIKE.to_solvitaire() | {"foundations": [[], [], [], []]}
    for text in (json.dumps(ours), json.dumps(theirs).upper()):
        position, [note] = Position._with_notes(KLONDIKE.rules, text)
        assert position == KLONDIKE
        assert "turned as in a fresh deal" in note


def test_solvitaire_is_left_to_set_out_twin_aces():
    assert "foundations" not in Position.deal("lucas", 1).to_solvitaire()
    assert Position.deal("fortunes-favor", 1).to_solvitaire()["foundations"] == [
        "AC",
        "AD",
        "AH",
        "AS",
    ]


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
        ("AS 2S\n3S", "There are 3 cards, but forty-thieves deals 104"),
        ("AS 2S\n3S\nwaste: 4S", "2 lines have no label"),
        ("AS\n2S 3S 4S\n" * 5 + "5S", "fits neither the columns nor the rows"),
        (" 0:\n 1: 2H\n 2: 3D -8H", "The forms that can be read are"),
        (str(THIEVES), "drawing of the board"),
        ("1" * 312, "must hold exactly"),
        ("23" * 156, "not a pack in digits"),
        ('{"tableau": [[}', "not valid JSON"),
        ('{"stock": [], "stock": []}', "given twice"),
        ('{"stock": [' + "9" * 5000 + "]}", "not valid JSON"),
        ("[[]]", "A position is a dict"),
        ("[" * 100_000, "not valid JSON"),
        ('{"tableau piles": [], "reserve": []}', "Unknown Solvitaire key 'reserve'"),
    ],
    ids=range(20),
)
def test_bad_text_says_what_to_mend(text, message):
    with pytest.raises(InputError, match=message):
        Position.from_text("forty-thieves", text)


def test_a_huge_csv_cell_is_a_message():
    """Which message depends on the csv module's limit, which importing games raises for good."""
    with pytest.raises(InputError, match=r"not valid CSV|is not a card") as refusal:
        Position.from_text("robie", f"pile,place,card,face_down\ns,1,{'x' * 200_000},true\n")
    assert len(str(refusal.value).removesuffix(FORMS)) < 200
