"""A worker's job in tuning: playing games for their results alone."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from sim import Rules, Strategy
from sim._batch import play_batches
from sim._engine.record import Array
from sim._styles import Style

Tag = TypeVar("Tag")


def shares_home(
    tag: Tag, rule_sets: Sequence[Rules], strategy: Strategy, style: Style, seeds: range
) -> tuple[Tag, Array]:
    """For each rule set and seed, the share of the pack that ends at home: 1 for a win."""
    rows = []
    for rules in rule_sets:
        batches = play_batches(rules, strategy, seeds, log=True, weights=style)
        rows.append(np.concatenate([b.lines.facts["home"] for b in batches]) / rules.cards)
    return tag, np.array(rows)
