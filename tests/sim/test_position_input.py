import json
import pickle

import pytest

from sim import IllegalMoveError, InputError, Move, Position, UnreadableMoveError
from tests.generators import arranged


@pytest.mark.parametrize("seed", [-1, 2**63, 10**5000, 1.5, 1e18, True, None, "x", ""], ids=type)
def test_bad_seeds_are_refused(seed):
    with pytest.raises(InputError, match="from 0 to 9223372036854775807"):
        Position.deal("robie", seed)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"waste": ["AS"]}, "Surplus: AS"),
        ({"stock": []}, "Missing: .* and 52 more"),
        ({"foundations": ["2C"]}, "Surplus: AC 2C"),
        ({"tableau": [[]]}, "has 1 columns, but forty-thieves has 10"),
        ({"waste": ["1X"]}, "'1X' is not a card"),
        ({"waste": "AS"}, "waste must be a list"),
        ({"waste": ["AS"] * 1000}, "no pack has over 156"),
        ({"face_down": [5] * 10}, "face_down of column 1 must be .* 0 to 4"),
        ({"face_down": [-1] * 10}, "face_down of column 1"),
        ({"face_down": [0]}, "one count for each"),
        ({"redeals_used": 1}, "redeals_used must be"),
        ({"stok": []}, "Did you mean 'stock'"),
    ],
)
def test_bad_positions_are_refused(change, message):
    layout = Position.deal("forty-thieves", 0).to_dict() | change
    with pytest.raises(InputError, match=message):
        Position.from_dict("forty-thieves", layout)


def test_an_uncovered_face_down_card_is_turned():
    layout = Position.deal("forty-thieves", 0).to_dict() | {"face_down": [4] * 10}
    assert Position.from_dict("forty-thieves", layout).to_dict()["face_down"] == [3] * 10


def test_a_move_is_its_notation():
    move = Move(" 10♦ : T1 - f ")
    assert (str(move), move.card, move.source, move.target) == ("TD:t1-f", "TD", "t1", "f")
    assert json.dumps([move, Move("DRAW")]) == '["TD:t1-f", "draw"]'
    assert pickle.loads(pickle.dumps(move)).card == "TD"


@pytest.mark.parametrize("text", ["", "pass", "6D", "6X:t1-t2", "6D:t0-t1", "6D:t1-t17", 7, None])
def test_unreadable_moves(text):
    with pytest.raises(UnreadableMoveError):
        Position.deal("robie", 0).play(text)


@pytest.mark.parametrize(
    ("rules", "move", "reason"),
    [
        ("robie", "redeal", "the stock is not empty"),
        ("robie", "6D:t1-t11", "only 10 columns"),
        ("robie", "7D:t1-t3", "7D is covered"),
        ("robie", "6D:t1-t2", "6D does not go on 7S; columns build down in the same suit"),
        ("robie", "6D:t1-f", "no foundation is ready for 6D"),
        ("robie", "9C:w-t3", "9C is not on top of the waste"),
        ("robie", "9C:t1-t3", "9C is not face up in t1"),
        ("robie+take_back=no", "AH:f-t3", "no card come back"),
        ("robie+spaces=king", "6D:t1-t3", "only a king"),
        ("robie+spaces=none", "6D:t1-t3", "takes no card"),
        ("robie+groups=yes", "2C:t1-t3", "are not built down"),
    ],
)
def test_an_illegal_move_says_why(rules, move, reason):
    position = arranged(rules, ["2C 7D 6D", "7S"], foundations=["AH"], waste=["9C", "JC"])
    with pytest.raises(IllegalMoveError, match=reason):
        position.play(move)
