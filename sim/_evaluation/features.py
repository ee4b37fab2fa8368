"""The features of the score, each with a weight."""

import numpy as np

from sim._codes import MAX_CARDS
from sim._compile import Array, Record, field
from sim._evaluation.weight_tables import WeightTable
from sim._rules import Rules


class Weights(Record):
    """The weight of each feature. A feature's comment says what it counts.

    A weight table gives each weight as a pair: for a full stock and an empty one. The default is 0.
    It may also have `network` and `to_be_redealt`, which docs/own-strategies.md explains.

    A *break* is a place in a column where a card lies on anything but a face-up parent. A card's
    *need* measures how soon a foundation will want it. Its *twin* is another copy of it.
    """

    home: int = field(np.int32)
    trailing_home: int = field(np.int32)  # a card on the lowest foundation of its suit
    first_space: int = field(np.int32)
    second_space: int = field(np.int32)
    further_space: int = field(np.int32)

    run: int = field(np.int32)  # a built run that lies on another card
    first_run: int = field(np.int32)  # a column with any such run
    over_own_suit: int = field(np.int32)  # a card that has a lower one of its suit under it
    over_lower: int = field(np.int32)  # a break that has a lower card under it
    buried_need: int = field(np.int32)  # a card's need, times the breaks above it
    covered_need: int = field(np.int32)  # a card's need, times the cards above the last break
    run_rank: int = field(np.int32)  # the rank at the head of a run that lies on another card
    base_rank: int = field(np.int32)  # the rank at the head of a column that is one run
    base_need: int = field(np.int32)  # the need of that card
    base_king: int = field(np.int32)
    run_king: int = field(np.int32)  # a king that lies on another card
    run_card: int = field(np.int32)  # a card of the top run of a column that is not one run
    face_down: int = field(np.int32)
    child_coming: int = field(np.int32)  # a column top whose child is soon, or still, to be drawn

    waste: int = field(np.int32)
    waste_rank: int = field(np.int32)
    waste_king: int = field(np.int32)
    waste_over_own_suit: int = field(np.int32)  # a card with a lower one of its suit under it
    waste_need: int = field(np.int32)
    waste_buried_need: int = field(np.int32)  # a card's need, times the cards above it
    waste_on_child: int = field(np.int32)  # a card on its child, which is played next
    waste_on_parent: int = field(np.int32)
    waste_twins: int = field(np.int32)  # a card whose twin is in the waste too

    # A card counts as buried if it is under a break, or in a waste that will not be redealt.
    both_buried: int = field(np.int32)  # a card that is buried, and its twin too
    leading_reach: int = field(np.int32)  # each rank below a suit's lowest such card
    trailing_reach: int = field(np.int32)  # each rank below a suit's lowest buried card

    # Cards that could be built or go home at once, were they on top of the waste.
    fits_in_waste: int = field(np.int32)
    fits_near_top: int = field(np.int32)
    fits_in_stock: int = field(np.int32)

    # For fair players: what the network's judgement counts for, in 256ths.
    network: int = field(np.int32)

    # A card's need is ONE if a foundation wants it now. Otherwise that is multiplied by one of the
    # next two fractions for each card that must go home before it.
    need_passed_on: int = field(np.int32)
    need_passed_on_by_stock: int = field(np.int32)  # if that card has a copy still to be drawn
    need_with_twin_coming: int = field(np.int32)  # a further factor if its twin is undrawn


def weight_schedule(rules: Rules, weight_table: WeightTable) -> Array:
    """The `Weights` for each height of the stock, interpolated between full and empty."""
    full = max(rules.cards - sum(rules.column_depths), 1)
    left = np.minimum(np.arange(MAX_CARDS + 1), full)[:, None]
    early, late = np.array([weight_table.get(name, [0, 0]) for name in Weights.dtype.names or ()]).T
    blended = (early * left + late * (full - left)) // full
    return blended.astype(np.int32).view(Weights.dtype)[:, 0]
