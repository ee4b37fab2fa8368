"""A worker's job in tuning: playing games for their results alone."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from sim import Rules, Strategy
from sim._compile import Array
from sim._evaluation import WeightTable
from sim._strategies import play_batches

Tag = TypeVar("Tag")


def shares_home(
    tag: Tag,
    rule_sets: Sequence[Rules],
    strategy: Strategy,
    weight_table: WeightTable,
    seeds: range,
) -> tuple[Tag, Array]:
    """For each rule set and seed, the share of cards that reach the foundations: 1 for a win."""
    rows = []
    for rules in rule_sets:
        batches = play_batches(rules, strategy, seeds, log=True, weights=weight_table)
        rows.append(np.concatenate([b.lines.facts["home"] for b in batches]) / rules.cards)
    return tag, np.array(rows)
