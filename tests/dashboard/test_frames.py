"""What the card table is sent."""

from hypothesis import given, settings

from dashboard._replay.table.frames import Frames
from sim import play
from tests.generators import starts


@settings(max_examples=60)
@given(starts())
def test_the_changes_add_up_to_the_position_and_every_movable_card_has_one_tap(start):
    frames = Frames(start, play(start, "tips").moves[:60])
    content = frames.content()
    piles = dict(content["piles"])
    for step in content["steps"]:
        piles |= {name: piles[name][:kept] + added for name, kept, added in step["changes"]}
    assert sorted(n for pile in piles.values() for n in pile) == list(range(start.rules.cards))
    faces = {name: [content["cards"][n] for n in pile] for name, pile in piles.items()}
    layout = frames.end.to_dict()
    assert [faces[f"t{n + 1}"] for n in range(start.rules.columns)] == layout["tableau"]
    assert (faces["w"], faces["s"][::-1]) == (layout["waste"], layout["stock"])
    assert (
        sorted(p[-1] for name, p in faces.items() if name[0] == "f" and p) == layout["foundations"]
    )

    choices = frames.choices()
    assert [choice["move"] for choice in choices] == frames.end.legal_moves()
    taps = [tuple(choice["cards"]) for choice in choices if choice["tap"]]
    assert sorted(taps) == sorted({tuple(choice["cards"]) for choice in choices})
    for choice in choices:
        assert {content["cards"][n] for n in choice["cards"]} == {choice["move"].card} - {None}
