"""Train one of the networks: `python -m sim.training in-suit --games 1000000`.

It starts from the shipped network, or with `--fresh` from random weights, and rewrites the file as
it goes. Each round plays new deals, from seeds above 2^62, far from any that figures are reported
on. It then learns from the positions of the last few rounds.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import typer

from sim.families.thieves.evaluation.inputs import INPUTS, NETWORKS, Places, network_name
from sim.parsing.values import FIRST_TUNING_SEED
from sim.rules import Rules, presets, values_to_try
from sim.search.network import new_network, read_network
from sim.training.learner import Learner
from sim.training.self_play import guide_of, new_examples, self_play

#: For each network, the games that every round plays. Random rule sets make up the rest.
_USUAL_GAMES = {
    "in-suit": {"forty-thieves": 100, "robie": 20, "robie+spaces=refill": 30},
    "mixed-suits": {"streets": 40},
    "cycling": {"klondike+draw=3": 160, "klondike": 40},
    "spider": {"spider-2-suits": 60, "spider": 90, "spider-1-suit": 75},
    "crescent": {"crescent": 180, "crescent+face_down=all": 25},
}
_ROUND_GAMES = 250
_GAMES_A_RULE_SET = 5
_POSITIONS_KEPT = 400_000
_BATCH = 1024
_USES = 1.3  # how often each position is learnt from, on average
_SEEDS_A_TRIAL = 2**40


def main(
    name: str,
    games: int = 100_000,
    rate: float = 0.002,
    effort: int = 10,
    trial: int = 0,
    fresh: bool = False,
) -> None:
    """`rate` is the first round's learning rate. Another `trial` number plays other seeds."""
    rng = np.random.default_rng(trial)
    base = Rules.parse(next(iter(_USUAL_GAMES[name])))
    guide, path = guide_of(base), _network_file(base)
    inputs, scratch = (guide.inputs, guide.new_scratch()) if guide else (INPUTS, Places.new())
    learner = Learner(None if fresh else read_network(path), inputs, scratch, rng)
    seed, rounds = FIRST_TUNING_SEED + trial * _SEEDS_A_TRIAL, games // _ROUND_GAMES
    examples = new_examples(base, _POSITIONS_KEPT)
    for number in range(rounds):
        network, before, wins = new_network(learner.layers), examples.tally.positions, []
        for rules, count in _round(name, rng):
            won = self_play(rules, network, effort, range(seed, seed + count), examples)
            wins.append(won / count)
            seed += count
        positions = examples.tally.positions
        for _ in range(round(_USES * (positions - before) / _BATCH)):
            batch = rng.integers(min(positions, _POSITIONS_KEPT), size=_BATCH)
            boards, targets = examples.boards.take(batch), examples.targets[batch]
            learner.step(boards, targets, rate * (1 - number / rounds))
        np.savez_compressed(path, **learner.layers)  # type: ignore[arg-type]
        rates = zip(_USUAL_GAMES[name], wins, strict=False)
        print(f"round {number + 1}: won", *(f"{w:.1%} of {game}" for game, w in rates), flush=True)


def _network_file(rules: Rules) -> Path:
    guide = guide_of(rules)
    return guide.network_file if guide else NETWORKS / f"{network_name(rules)}.npz"


def _round(name: str, rng: np.random.Generator) -> Iterator[tuple[Rules, int]]:
    usual = _USUAL_GAMES[name]
    yield from ((Rules.parse(spec), games) for spec, games in usual.items())
    for _ in range((_ROUND_GAMES - sum(usual.values())) // _GAMES_A_RULE_SET):
        while _network_file(rules := _random_rules(rng)) != _network_file(
            Rules.parse(next(iter(usual)))
        ):
            pass
        yield rules, _GAMES_A_RULE_SET


def _random_rules(rng: np.random.Generator) -> Rules:
    """A preset, most often one of the two main games, with up to two options changed."""
    rules = Rules.parse(rng.choice(["forty-thieves", "robie", rng.choice(list(presets()))]))
    for option in rng.choice(list(rules.options), size=2):
        variants = _variants(rules, option)
        rules = variants[rng.integers(len(variants))]
    return rules


@cache
def _variants(rules: Rules, option: str) -> list[Rules]:
    return [rules.replace(**{option: value}) for value in values_to_try(rules, option)]


if __name__ == "__main__":
    typer.run(main)
