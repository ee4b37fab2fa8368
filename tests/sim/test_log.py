"""The rows and facts of a batch, worked out again from the reference engine."""

from hypothesis import given, strategies as st

from sim import Position, Rules, Strategy, play
from sim.cards import ENDINGS, MAX_PLIES, PILE_NAMES, PLACES, WAS_EMPTY
from sim.families import CAUSES
from sim.moves import CARD_NAMES, move_from_code
from sim.strategies.playing import BATCH_MOVES, play_batches
from tests import expected_log
from tests.generators import QUICK, rule_sets


@given(rule_sets(), st.sampled_from(QUICK), st.integers(0, 2**63 - 2))
def test_a_batch_logs_the_games_that_play_gives(rules, strategy, first_seed):
    [batch] = play_batches(
        rules, Strategy.parse(strategy), range(first_seed, first_seed + 2), log=True
    )
    rows, all_facts = batch.lines.rows, batch.lines.facts
    for index, seed in enumerate(batch.seeds):
        span = slice(*batch.lines.offsets[index : index + 2])
        moves = [move_from_code(code) for code in batch.lines.moves[span].tolist()]
        game = play(Position.deal(rules, seed), strategy)
        assert (moves, ENDINGS[batch.lines.endings[index]]) == (game.moves, game.ending)

        expected = expected_log.of(rules.to_dict(), seed, moves)
        logged = [
            (ply, CARD_NAMES.get(card), PILE_NAMES[source], PILE_NAMES[target % WAS_EMPTY], *rest)
            for _, ply, card, source, target, *rest in zip(
                *(column[span].tolist() for column in rows), strict=True
            )
        ]
        assert logged == [(ply, *rest) for ply, _kind, *rest in expected.moves]
        assert set(rows.seed[span].tolist()) <= {seed}

        facts = all_facts[index]
        known = {name: None if facts[name] == -1 else facts[name] for name in expected.facts}
        if known["cause"] is not None:
            known |= {
                "cause": next(n for n, c in CAUSES.items() if c.code == known["cause"]),
                "key_card": CARD_NAMES[known["key_card"]],
            }
        assert known == expected.facts
        wanted = [
            (CARD_NAMES[facts.wanted_card[n]], PLACES[facts.wanted_place[n]], facts.wanted_depth[n])
            for n in range(facts.wanted)
        ]
        assert sorted(wanted) == expected.wanted


def test_batches_are_bounded_and_cover_each_seed_once():
    rules = Rules.parse("robie+decks=3+redeals=unlimited")
    batches = list(play_batches(rules, Strategy.parse("greedy"), range(5, 3005)))
    assert len(batches) > 1
    assert max(len(batch.lines.moves) for batch in batches) <= BATCH_MOVES + MAX_PLIES
    assert [seed for batch in batches for seed in batch.seeds] == list(range(5, 3005))
