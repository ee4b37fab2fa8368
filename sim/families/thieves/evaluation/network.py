"""A small neural network that judges the chance of winning from what a fair player has seen.

Its first layer adds up a row of weights for each of a suit's `inputs` and each of the table's. The
results for the four suits are summed, and pass through one more hidden layer. The output is the log
odds of a win. All arithmetic is in integers, so every machine plays the same games.
`sim.training` makes the weights.
"""

from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sim.cards import SUITS
from sim.compile.jit import inline, routine
from sim.compile.primitives import ROW_LENGTH, add_rows, dot, signed
from sim.compile.record import Array, Record, field
from sim.families.thieves.engine.board import Board, is_won
from sim.families.thieves.evaluation.inputs import INPUTS, TABLE, Inputs, Places, list_inputs
from sim.rules import Rules

FIRST_UNITS = ROW_LENGTH
SECOND_UNITS = 32
#: Weights, and the output, are whole numbers of 2 ** -FRACTION_BITS.
FRACTION_BITS = 9
NETWORKS = Path(__file__).with_name("weights") / "networks"

CERTAIN = 1 << 14  # chances are whole numbers out of this
_CHANCE_STEP, _MOST_STEPS = 8, 512
# Decimal's exp is correctly rounded, so the table is the same everywhere.
_CHANCES = np.array(
    [
        round(CERTAIN / (1 + Decimal(-step * _CHANCE_STEP / 2**FRACTION_BITS).exp()))
        for step in range(-_MOST_STEPS, _MOST_STEPS + 1)
    ]
)


class Network(Record):
    first: Array = field(np.int16, INPUTS, FIRST_UNITS)
    second: Array = field(np.int16, SECOND_UNITS, FIRST_UNITS)
    second_bias: Array = field(np.int16, SECOND_UNITS)
    output: Array = field(np.int16, SECOND_UNITS)


class Units(Record):
    table: Array = field(np.int16, FIRST_UNITS)
    suit: Array = field(np.int16, FIRST_UNITS)
    pooled: Array = field(np.int16, FIRST_UNITS)


class Workspace(NamedTuple):
    """Room for the values that one judgement works out."""

    places: Places
    inputs: Inputs
    units: Units


def new_workspace() -> Workspace:
    return Workspace(Places.new(), Inputs.new(), Units.new())


def network_name(rules: Rules) -> str:
    """Which of the shipped networks judges positions under these rules."""
    if rules.redeals == "unlimited":
        return "cycling"
    return "in-suit" if rules.build == "suit" else "mixed-suits"


@cache
def shipped_network(name: str) -> Network:
    with np.load(NETWORKS / f"{name}.npz") as layers:
        return Network.new(**layers)


@routine
def log_odds(board: Board, network: Network, work: Workspace) -> int:
    places, inputs, units = work
    list_inputs(board, places, inputs)
    for unit in range(FIRST_UNITS):
        units.table[unit] = units.pooled[unit] = 0
    add_rows(units.table, network.first, inputs.lists[TABLE], inputs.lengths[TABLE])
    for suit in range(SUITS):
        for unit in range(FIRST_UNITS):
            units.suit[unit] = units.table[unit]
        add_rows(units.suit, network.first, inputs.lists[suit], inputs.lengths[suit])
        for unit in range(FIRST_UNITS):
            units.pooled[unit] += max(units.suit[unit], 0)
    output = 0
    for unit in range(SECOND_UNITS):
        total = dot(network.second[unit], units.pooled)
        value = (total >> FRACTION_BITS) + signed(network.second_bias[unit])
        output += max(value, 0) * network.output[unit]
    return output >> FRACTION_BITS


@inline
def win_chance(log_odds: int) -> int:
    """From 0 to CERTAIN."""
    return _CHANCES[min(max(log_odds // _CHANCE_STEP, -_MOST_STEPS), _MOST_STEPS) + _MOST_STEPS]


@inline
def final_worth(board: Board) -> int:
    """A finished game's worth, on the scale of `win_chance`.

    A loss gets a little for its cards home, so that there is something to play for under rules that
    are seldom won. The networks are trained on this, so strictly it is what they estimate.
    """
    return CERTAIN if is_won(board) else CERTAIN * board.home // (10 * board.cards)
