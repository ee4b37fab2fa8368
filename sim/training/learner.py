"""The network in floating point, and gradient descent on it with Adam."""

import numpy as np

from sim.cards import SUITS
from sim.compile.jit import kernel
from sim.compile.primitives import add_rows, add_to_rows
from sim.compile.record import Array
from sim.families.thieves.evaluation.inputs import TABLE, Inputs, list_inputs
from sim.families.thieves.evaluation.network import (
    FIRST_UNITS,
    FRACTION_BITS,
    Network,
    Workspace,
    new_workspace,
)

Layers = dict[str, Array]

_STARTING_SPREAD = {"first": 0.02, "second": 0.1, "second_bias": 0.0, "output": 0.1}
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.999
_WEIGHT_DECAY = 0.05
_AVERAGING = 0.995  # of the weights over steps, which takes out the noise of the latest ones


class Learner:
    def __init__(self, start: Network | None, rng: np.random.Generator) -> None:
        self._layers: Layers = {
            name: (
                rng.normal(0, spread, Network.dtype[name].shape)
                if start is None
                else getattr(start, name) / 2**FRACTION_BITS
            ).astype(np.float32)
            for name, spread in _STARTING_SPREAD.items()
        }
        self._average = {name: layer.copy() for name, layer in self._layers.items()}
        self._means, self._squares = (
            {name: np.zeros_like(layer) for name, layer in self._layers.items()} for _ in range(2)
        )
        self._steps = 0

    @property
    def layers(self) -> Layers:
        """The weights as the integers of a `Network`."""
        return {
            name: (layer * 2**FRACTION_BITS).round().astype(np.int16)
            for name, layer in self._average.items()
        }

    def step(self, boards: Array, targets: Array, rate: float) -> None:
        self._steps += 1
        rate *= np.sqrt(1 - _SQUARES_MOMENTUM**self._steps) / (1 - _MOMENTUM**self._steps)
        for name, gradient in self._gradients(boards, targets).items():
            state = (self._layers, self._average, self._means, self._squares)
            _adam(gradient.ravel(), rate, *(part[name].ravel() for part in state))

    def _gradients(self, boards: Array, targets: Array) -> Layers:
        """Of the mean cross-entropy. The forward pass is that of `log_odds`."""
        layers, inputs = self._layers, np.empty(len(boards), Inputs.dtype)
        _describe(boards, new_workspace(), inputs)
        sums = np.zeros((len(boards), SUITS + 1, FIRST_UNITS), np.float32)
        _first_layer(layers["first"], inputs, sums)
        by_suit = sums[:, :SUITS] + sums[:, TABLE:]
        pooled = np.maximum(by_suit, 0).sum(axis=1)
        hidden = np.maximum(pooled @ layers["second"].T + layers["second_bias"], 0)
        error = (1 / (1 + np.exp(-hidden @ layers["output"])) - targets) / len(boards)

        at_hidden = np.outer(error, layers["output"]) * (hidden > 0)
        at_suits = (at_hidden @ layers["second"])[:, None] * (by_suit > 0)
        first = np.zeros_like(layers["first"])
        at_table = at_suits.sum(axis=1, keepdims=True)
        _first_gradient(first, inputs, np.concatenate([at_suits, at_table], axis=1))
        return {
            "first": first,
            "second": at_hidden.T @ pooled,
            "second_bias": at_hidden.sum(axis=0),
            "output": error @ hidden,
        }


@kernel
def _describe(boards: Array, work: Workspace, inputs: Array) -> None:
    for index in range(len(boards)):
        list_inputs(boards[index], work.places, inputs[index])


@kernel
def _first_layer(weights: Array, inputs: Array, sums: Array) -> None:
    for example, described in enumerate(inputs):
        for part in range(SUITS + 1):
            add_rows(sums[example, part], weights, described.lists[part], described.lengths[part])


@kernel
def _first_gradient(gradient: Array, inputs: Array, errors: Array) -> None:
    for example, described in enumerate(inputs):
        for part in range(SUITS + 1):
            rows, length = described.lists[part], described.lengths[part]
            add_to_rows(errors[example, part], gradient, rows, length)


@kernel
def _adam(
    gradient: Array, rate: float, weights: Array, average: Array, means: Array, squares: Array
) -> None:
    for n in range(len(weights)):
        means[n] += (1 - _MOMENTUM) * (gradient[n] - means[n])
        squares[n] += (1 - _SQUARES_MOMENTUM) * (gradient[n] ** 2 + 1e-14 - squares[n])
        weights[n] -= rate * (means[n] / (np.sqrt(squares[n]) + 1e-6) + _WEIGHT_DECAY * weights[n])
        average[n] += (1 - _AVERAGING) * (weights[n] - average[n])
