"""A small neural network that judges the chance of winning from what a fair player has seen.

A family describes a board by lists of true statements, its *inputs*: one list for the whole table,
and one for each of the *parts* that are alike, such as the suits or the columns. The first layer
adds up a row of weights for each input of a part and each of the table. The results for all the
parts are summed, and pass through one more hidden layer. The output is the log odds of a win.
All arithmetic is in integers, so every machine plays the same games.
`sim.training` makes the weights.
"""

from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from io import BytesIO
from itertools import accumulate
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sim.cards import MAX_COLUMNS
from sim.compile.jit import generic, inline, routine
from sim.compile.primitives import ROW_LENGTH, add_rows, dot, signed, unsigned
from sim.compile.record import Array, Record, field
from sim.engine.interface import Board, is_won

MAX_INPUTS = 8192
TABLE = MAX_COLUMNS  # the table's list of inputs follows those of the parts
_LONGEST_LIST = 420  # for a column of 104 cards
FIRST_UNITS = ROW_LENGTH
SECOND_UNITS = 32
#: Weights, and the output, are whole numbers of 2 ** -FRACTION_BITS.
FRACTION_BITS = 9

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
    first: Array = field(np.int16, MAX_INPUTS, FIRST_UNITS)
    second: Array = field(np.int16, SECOND_UNITS, FIRST_UNITS)
    second_bias: Array = field(np.int16, SECOND_UNITS)
    output: Array = field(np.int16, SECOND_UNITS)


class Units(Record):
    table: Array = field(np.int16, FIRST_UNITS)
    part: Array = field(np.int16, FIRST_UNITS)
    pooled: Array = field(np.int16, FIRST_UNITS)


class Inputs(Record):
    parts: int = field(np.int64)
    lengths: Array = field(np.int64, TABLE + 1)
    lists: Array = field(np.uint16, TABLE + 1, _LONGEST_LIST)


class Workspace(NamedTuple):
    """Room for the values that one judgement works out."""

    scratch: Any  # for the family's `list_inputs`
    inputs: Inputs
    units: Units


class NetworkKind(NamedTuple):
    """What there is to know about the network that plays a rule set."""

    file: Path  # of the one that ships
    inputs: int
    scratch: Any  # for its family's `list_inputs`
    #: Whether it judges a turn of the stock by the board after it, with the new cards unknown, and
    #: not by the board before it.
    judges_unseen_draws: bool


class Statement(NamedTuple):
    """A kind of statement. Its inputs are numbered from `first`, by row and then by column."""

    first: int
    columns: int


def number_statements(shapes: Mapping[str, tuple[int, int]]) -> tuple[list[Statement], int]:
    """A `Statement` for each count of rows and columns, and the number of inputs in all."""
    *firsts, inputs = accumulate(map(prod, shapes.values()), initial=0)
    return [
        Statement(n, shape[1]) for n, shape in zip(firsts, shapes.values(), strict=True)
    ], inputs


def new_workspace(scratch: Any) -> Workspace:
    return Workspace(scratch, Inputs.new(), Units.new())


def new_network(layers: Mapping[str, Array]) -> Network:
    network = Network.new()
    for name, weights in layers.items():
        getattr(network, name)[: len(weights)] = weights
    return network


@lru_cache(16)
def read_network(file: Path | bytes) -> Network:
    """From a network's file, or the content of one."""
    with np.load(file if isinstance(file, Path) else BytesIO(file)) as layers:
        return new_network({name: layers[name] for name in Network.dtype.names or ()})


@generic
def list_inputs(board: Board, scratch: Any, inputs: Inputs) -> None: ...


@generic
def progress(board: Board) -> int:
    """How far a game has got, with 3 for each card that is home."""


@inline
def note(inputs: Array, length: int, statement: Statement, row: int, column: int) -> int:
    """Add a statement to a list of the given length, and return the new length."""
    inputs[unsigned(length)] = statement.first + row * statement.columns + column
    return length + 1


@routine
def log_odds(board: Board, network: Network, work: Workspace) -> int:
    scratch, inputs, units = work
    list_inputs(board, scratch, inputs)
    for unit in range(FIRST_UNITS):
        units.table[unit] = units.pooled[unit] = 0
    add_rows(units.table, network.first, inputs.lists[TABLE], inputs.lengths[TABLE])
    for part in range(inputs.parts):
        for unit in range(FIRST_UNITS):
            units.part[unit] = units.table[unit]
        add_rows(units.part, network.first, inputs.lists[part], inputs.lengths[part])
        for unit in range(FIRST_UNITS):
            units.pooled[unit] += max(units.part[unit], 0)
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

    A loss gets a little for its progress, so that there is something to play for under rules that
    are seldom won. The networks are trained on this, so strictly it is what they estimate.
    """
    return CERTAIN if is_won(board) else CERTAIN * progress(board) // (30 * board.cards)
