"""What the card table is sent."""

import pytest
from hypothesis import given, settings

from dashboard.replay.card_table import Frames
from dashboard.replay.playing import read_line, written_moves
from sim import IllegalMoveError, InputError, Position, play
from tests.generators import other_starts, starts


@settings(max_examples=60)
@given(starts() | other_starts)
def test_the_changes_add_up_to_the_position_and_a_tap_gives_a_move_or_a_reason(start):
    frames = Frames(start, play(start, "tips").moves[:60])
    content = frames.content()
    piles = dict(content["piles"])
    for step in content["steps"]:
        piles |= {name: piles[name][:kept] + added for name, kept, added in step["changes"]}
    assert sorted(n for pile in piles.values() for n in pile) == list(range(start.rules.cards))
    faces = {name: [content["cards"][n] for n in pile] for name, pile in piles.items()}
    layout = frames.positions[-1].to_dict()
    assert [faces[f"t{n + 1}"] for n in range(start.rules.columns)] == layout["tableau"]
    assert (faces.get("w"), faces["s"][::-1]) == (layout.get("waste"), layout.get("stock", []))
    assert (
        sorted(p[-1] for name, p in faces.items() if name[0] == "f" and p) == layout["foundations"]
    )

    end = frames.positions[-1]
    movable = {(m.card, m.source) for m in end.legal_moves() if m.source[0] + m.target[0] != "cc"}
    for name, pile in faces.items():
        for card in pile[-1:] if name != "s" else ():
            tap, source = {"card": card, "pile": name}, name[0] if name[0] in "fk" else name
            if (card, source) in movable:
                [move, *_], _ = read_line(written_moves(end, tap))
                assert (move.card, move.source, move in end.legal_moves()) == (card, source, True)
            else:
                with pytest.raises(IllegalMoveError, match=f"{card} cannot move: ."):
                    written_moves(end, tap)


def test_a_run_is_dragged_card_by_card_if_the_spaces_allow():
    rules = "forty-thieves+decks=1+ranks=3+columns=3+depth=1"
    text = "t1: 3D 2C AC\nt2: 3C\nt3: {}\nstock: {} 2D AH 2H 3H AS 2S 3S"
    drag = {"card": "2C", "pile": "t1", "target": "t2"}
    with_a_space = Position.from_text(rules, text.format("", "AD"))
    assert written_moves(with_a_space, drag) == ["AC:t1-t3", "2C:t1-t2", "AC:t3-t2"]
    with pytest.raises(InputError, match="illegal"):
        written_moves(Position.from_text(rules, text.format("AD", "")), drag)
