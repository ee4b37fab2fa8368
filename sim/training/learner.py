"""The network in floating point, and gradient descent on it with Adam."""

from math import sqrt
from typing import Any

import numpy as np

from sim.compile.jit import kernel
from sim.compile.primitives import add_rows, add_to_rows
from sim.compile.record import Array
from sim.search.network import FIRST_UNITS, FRACTION_BITS, TABLE, Inputs, Network, list_inputs

Layers = dict[str, Array]

_STARTING_SPREAD = {"first": 0.02, "second": 0.1, "second_bias": 0.0, "output": 0.1}
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.999
_WEIGHT_DECAY = 0.05
_AVERAGING = 0.995  # of the weights over steps, which takes out the noise of the latest ones


class Learner:
    def __init__(
        self, start: Network | None, inputs: int, scratch: Any, rng: np.random.Generator
    ) -> None:
        """The network has this many `inputs`, and `scratch` is for its family's `list_inputs`."""
        self._scratch = scratch
        self._layers: Layers = {
            name: (
                rng.normal(0, spread, Network.dtype[name].shape)
                if start is None
                else getattr(start, name) / 2**FRACTION_BITS
            )[:inputs].astype(np.float32)
            for name, spread in _STARTING_SPREAD.items()
        }
        self._average = {name: layer.copy() for name, layer in self._layers.items()}
        self._means, self._squares = (
            {name: np.zeros_like(layer) for name, layer in self._layers.items()} for _ in range(2)
        )
        self._steps = np.zeros((), np.int64)

    @property
    def layers(self) -> Layers:
        """The weights as the integers of a `Network`."""
        return {
            name: (layer * 2**FRACTION_BITS).round().astype(np.int16)
            for name, layer in self._average.items()
        }

    @property
    def state(self) -> Layers:
        """All that it has learnt. These are its own arrays, so filling them restores it."""
        parts = {
            "": self._layers,
            "average ": self._average,
            "mean ": self._means,
            "square ": self._squares,
        }
        arrays = {kind + name: part[name] for kind, part in parts.items() for name in part}
        return arrays | {"steps": self._steps}

    def step(self, boards: Array, targets: Array, rate: float) -> None:
        self._steps += 1
        steps = int(self._steps)
        rate *= sqrt(1 - _SQUARES_MOMENTUM**steps) / (1 - _MOMENTUM**steps)
        for name, gradient in self._gradients(boards, targets).items():
            state = (self._layers, self._average, self._means, self._squares)
            _adam(gradient.ravel(), rate, *(part[name].ravel() for part in state))

    def _gradients(self, boards: Array, targets: Array) -> Layers:
        """Of the mean cross-entropy. The forward pass is that of `log_odds`."""
        layers, inputs = self._layers, np.empty(len(boards), Inputs.dtype)
        sums = np.empty((len(boards), TABLE, FIRST_UNITS), np.float32)
        pooled, row = (
            np.zeros((len(boards), FIRST_UNITS), np.float32),
            np.empty((2, FIRST_UNITS), np.float32),
        )
        _first_layer(boards, self._scratch, layers["first"], inputs, sums, pooled, row)
        hidden = np.maximum(pooled @ layers["second"].T + layers["second_bias"], 0)
        error = (1 / (1 + np.exp(-hidden @ layers["output"])) - targets) / len(boards)

        at_hidden = np.outer(error, layers["output"]) * (hidden > 0)
        first = np.zeros_like(layers["first"])
        _first_gradient(first, inputs, sums, at_hidden @ layers["second"], row)
        return {
            "first": first,
            "second": at_hidden.T @ pooled,
            "second_bias": at_hidden.sum(axis=0),
            "output": error @ hidden,
        }


@kernel
def _first_layer(
    boards: Array,
    scratch: Any,
    weights: Array,
    inputs: Array,
    sums: Array,
    pooled: Array,
    rows: Array,
) -> None:
    table = rows[0]
    for example, listed in enumerate(inputs):
        list_inputs(boards[example], scratch, listed)
        for unit in range(FIRST_UNITS):
            table[unit] = 0
        add_rows(table, weights, listed.lists[TABLE], listed.lengths[TABLE])
        for part in range(listed.parts):
            own = sums[example, part]
            for unit in range(FIRST_UNITS):
                own[unit] = table[unit]
            add_rows(own, weights, listed.lists[part], listed.lengths[part])
            for unit in range(FIRST_UNITS):
                pooled[example, unit] += own[unit] * (own[unit] > 0)


@kernel
def _first_gradient(
    gradient: Array, inputs: Array, sums: Array, errors: Array, rows: Array
) -> None:
    table, own = rows[0], rows[1]
    for example, listed in enumerate(inputs):
        for unit in range(FIRST_UNITS):
            table[unit] = 0
        for part in range(listed.parts):
            for unit in range(FIRST_UNITS):
                own[unit] = errors[example, unit] * (sums[example, part, unit] > 0)
                table[unit] += own[unit]
            add_to_rows(own, gradient, listed.lists[part], listed.lengths[part])
        add_to_rows(table, gradient, listed.lists[TABLE], listed.lengths[TABLE])


@kernel
def _adam(
    gradient: Array, rate: float, weights: Array, average: Array, means: Array, squares: Array
) -> None:
    single: Any = np.float32  # whose square roots and quotients are several times quicker
    for n in range(len(weights)):
        mean = means[n] = (
            means[n] + single(1 - _MOMENTUM) * (gradient[n] - means[n]) + single(1e-20)
        )
        square = gradient[n] * gradient[n] + single(1e-14)
        square = squares[n] = squares[n] + single(1 - _SQUARES_MOMENTUM) * (square - squares[n])
        change = mean / (np.sqrt(square) + single(1e-6)) + single(_WEIGHT_DECAY) * weights[n]
        weight = weights[n] = weights[n] - single(rate) * change
        average[n] += single(1 - _AVERAGING) * (weight - average[n])
