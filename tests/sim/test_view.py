import random

import numpy as np
from hypothesis import given, settings

from sim import Position, View
from tests.generators import starts


@settings(max_examples=60)
@given(starts())
def test_a_sample_looks_the_same_as_its_view(position):
    view = View.of(position, ply=5)
    for rng in (random.Random(1), np.random.default_rng(1)):
        other = View.of(view.sample(rng))
        assert (other, hash(other), other.to_dict()) == (view, hash(view), view.to_dict())


def test_samples_depend_on_the_generator_and_not_on_the_hidden_cards():
    view = View.of(Position.deal("emperor", 1))
    one, other = view.sample(random.Random(1)), view.sample(random.Random(2))
    assert one != other
    assert View.of(other).sample(random.Random(1)) == one


def test_a_sample_lets_lookahead_pass_a_draw():
    view = View.of(Position.deal("robie", 1))
    drawn = view.after("draw")
    assert drawn != view
    assert drawn.legal_moves() == []
    assert len(drawn.sample().legal_moves()) > 10
