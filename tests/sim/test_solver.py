from collections import Counter

import pytest
from hypothesis import given, settings

from sim import InputError, Move, Position, Rules, play, solve
from sim.cards import pack_move
from sim.families.thieves.solver.quick import try_proof
from sim.families.thieves.solver.turning import steps_to_moves
from sim.moves import move_from_code, read_card
from tests import reference
from tests.generators import arranged, starts
from tests.reference import assert_wins


@pytest.mark.parametrize("name", ["verdicts.jsonl", "traps.jsonl"])
def test_outside_verdicts(reference_data, name):
    verdicts = Counter()
    for case in reference_data(name):
        position = Position.from_dict(Rules(**case["rules"]), case["position"])
        solution = solve(position, deep=False)
        assert solution.verdict in (case["verdict"], "unknown"), case
        verdicts[solution.verdict] += 1
        if solution.verdict == "winnable":
            assert_wins(position, solution.moves)
    assert verdicts["unknown"] <= 0.02 * verdicts.total() > 0


@settings(max_examples=100)
@given(starts())
def test_any_position_gets_a_sound_answer_within_its_budget(position):
    solution = solve(position, budget=20_000)
    assert solution.positions < 25_000
    if solution.verdict == "winnable":
        assert_wins(position, solution.moves)
    else:
        assert solution.moves == []
    if solution.verdict == "unwinnable":
        assert not play(position, "tips").won

    game, rules = play(position, "solver+budget=20k"), position.rules.to_dict()
    assert game.ending == reference.ending(
        rules, reference.replay(rules, position.to_dict(), game.moves)[-1]
    )
    assert game.won or solution.verdict != "winnable"


@pytest.mark.parametrize(
    "looser",
    [{"groups": True}, {"take_back": True}, {"redeals": 1}, {"spaces": "any"}, {"build": "any"}],
    ids=str,
)
def test_a_deal_won_under_stricter_rules_is_not_lost_under_looser(looser):
    strict = Rules(ranks=5, columns=4, depth=3, spaces="king", take_back=False)
    verdicts = Counter(
        tuple(
            solve(Position.deal(r, seed), "50k").verdict for r in (strict, strict.replace(**looser))
        )
        for seed in range(100)
    )
    assert verdicts["winnable", "unwinnable"] == 0
    assert verdicts["winnable", "winnable"] > 5
    assert sum(n for (verdict, _), n in verdicts.items() if verdict == "unwinnable") > 5


def test_a_larger_budget_repeats_a_verdict_exactly():
    deals = [Position.deal("klondike+draw=3+build=suit+spaces=any", seed) for seed in range(30)]
    decided = [(d, found) for d in deals if (found := solve(d, "100k")).verdict != "unknown"]
    assert {found.verdict for _, found in decided} == {"winnable", "unwinnable"}
    for deal, found in decided:
        assert solve(deal, found.positions + 1) == solve(deal, "1e9") == found


def test_a_late_position_that_swamps_the_complete_search_is_proved_lost():
    late = Position.from_text(
        "forty-thieves",
        """
        t1: 8S 3C JH 7S 6S 5S
        t2: 6S
        t3: 5D 7H QS JS
        t4: 8D 7D 6D
        t5: 8C 5H KS TC 9C 8C 7C
        t6: KC KC QH 3H
        t7: 8H 9D 8D
        t8: 2H 3S QS JS TS 9S 8S
        t9: 3H
        foundations: 2C 2D 2S 3D 3S 5C AH AH
        waste: JC 5D JH 4S 4D 7C TH 7D 6H TD 9H KS 4H 5C 6H 9D 3D 6C 4D TD 8H KD 6D 5H QH KD 4C KH \
               TH 9S QC KH JC JD 4H TC 9C QC JD
        stock: 2H 9H 6C TS 7H 7S QD 5S 4S QD
        """,
    )
    assert not try_proof(late, 10**6, 10**6).lost
    assert solve(late).verdict == "unwinnable"


def test_a_won_position_and_a_bad_budget():
    won = arranged("robie", [], foundations=["KC", "KD", "KH", "KS"] * 2)
    assert (solve(won).verdict, solve(won).moves) == ("winnable", [])
    with pytest.raises(InputError, match="budget"):
        solve(won, budget=0)


def spelled(position, moves):
    return [
        move_from_code(code) for code in steps_to_moves(position, [Move(m)._code for m in moves])
    ]


def test_detours_are_cut_and_needed_moves_kept():
    start = arranged("robie+columns=4", ["AC 5D", "6D"])
    wander = ["5D:t1-t3", "draw", "5D:t3-t4", "AC:t1-f", "6D:t2-t1", "6D:t1-t2", "5D:t4-t2"]
    assert spelled(start, wander) == ["5D:t1-t2", "draw", "AC:t1-f"]
    needed = ["5D:t1-t3", "AC:t1-f", "6D:t2-t1", "5D:t3-t1"]
    assert len(spelled(start, needed)) == 4


def test_three_spaces_carry_a_run_of_eight():
    start = arranged("robie+columns=5", ["QD JD TD 9D 8D 7D 6D 5D", "KD"])
    moves = map(move_from_code, steps_to_moves(start, [pack_move(read_card("QD"), 0, 1)]))
    end = reference.replay(start.rules.to_dict(), start.to_dict(), list(moves))[-1]
    assert [len(column) for column in end["tableau"]] == [0, 9, 0, 0, 0]
