"""What the card table is sent."""

import pytest
from hypothesis import given, settings

from dashboard.replay.card_table import Frames
from dashboard.replay.playing import read_line, written_moves
from sim import IllegalMoveError, play
from tests.generators import starts


@settings(max_examples=60)
@given(starts())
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
    assert (faces["w"], faces["s"][::-1]) == (layout["waste"], layout["stock"])
    assert (
        sorted(p[-1] for name, p in faces.items() if name[0] == "f" and p) == layout["foundations"]
    )

    end = frames.positions[-1]
    movable = {(move.card, move.source) for move in end.legal_moves()}
    for name, pile in faces.items():
        for card in pile[-1:] if name != "s" else ():
            tap, source = {"card": card, "pile": name}, "f" if name[0] == "f" else name
            if (card, source) in movable:
                [move], _ = read_line(written_moves(end, tap))
                assert (move.card, move.source, move in end.legal_moves()) == (card, source, True)
            else:
                with pytest.raises(IllegalMoveError, match=f"{card} cannot move: ."):
                    written_moves(end, tap)
