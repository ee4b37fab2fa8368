"""Positions and games as people see them in Python."""

from collections import Counter
from xml.etree import ElementTree

from hypothesis import given, settings

from sim import Position, play
from tests.generators import arranged, starts

SUITS = str.maketrans("CDHS", "♣♦♥♠")


def test_a_position_prints_as_its_board():
    position = arranged(
        "klondike+columns=2+depth=1+face_down=0", ["KS 9H", "TD"], ["2C"], ["4S"], face_down=[1, 0]
    )
    assert str(position).splitlines() == [
        "Home 2      2C -- -- --",
        "Stock 46, redeals used: 0 of unlimited",
        "Waste 1     4S",
        "",
        "t1  t2",
        "##  TD",
        "9H",
    ]


@settings(max_examples=60)
@given(starts())
def test_the_picture_has_every_card_in_sight_inside_it_and_no_other(position):
    layout, picture = position.to_dict(), ElementTree.fromstring(position._repr_svg_())
    columns = zip(layout["tableau"], layout["face_down"], strict=True)
    in_sight = [card for cards, down in columns for card in cards[down:]]
    in_sight += layout["waste"] + layout["foundations"] + [*filter(None, layout.get("cells", []))]
    labels = [card.replace("T", "10").translate(SUITS) for card in in_sight]
    labels += [str(len(layout["stock"]))] * bool(layout["stock"])
    assert Counter(text.text for text in picture.iterfind(".//{*}text")) == Counter(labels)
    for card in picture.iterfind(".//{*}g/{*}rect"):
        assert int(card.get("x")) + int(card.get("width")) < int(picture.get("width"))
        assert int(card.get("y")) + int(card.get("height")) < int(picture.get("height"))


def test_a_game_shows_its_summary_and_last_position():
    game = play(Position.deal("forty-thieves", 1), "greedy")
    end, shown = game.positions()[-1], game._repr_html_()
    assert f"lost ({game.ending}) with {end.home} cards home after {len(game.moves)} moves" in shown
    assert shown.endswith(end._repr_svg_())
