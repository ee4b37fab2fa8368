"""CMA-ES over a table of weights."""

from collections.abc import Collection, Sequence

import numpy as np
from cmaes import SepCMA

from sim._evaluation import WeightTable, is_fraction_weight, weight_limits

_FRACTION_STEP = 20
_LEAST_STEP = 4


class Optimiser:
    """Proposes tables that differ from `start` in the `free` weights, and learns from them."""

    def __init__(
        self, start: WeightTable, free: Collection[str], population: int, seed: int, step: float
    ) -> None:
        self._start, self._free = start, [name for name in start if name in free]
        self._origin = np.array([start[name] for name in self._free], float)
        scale = np.maximum(abs(self._origin).mean(axis=1) / 3, _LEAST_STEP)
        fractions = [is_fraction_weight(name) for name in self._free]
        self._scale = np.where(fractions, _FRACTION_STEP, scale)[:, None]
        self._search = SepCMA(
            np.zeros(self._origin.size), sigma=step, population_size=population, seed=seed
        )
        self._points: list[np.ndarray] = []
        self._centres = [np.zeros(self._origin.size)]

    def ask(self) -> list[WeightTable]:
        self._points = [self._search.ask() for _ in range(self._search.population_size)]
        return [self._weights_at(point) for point in self._points]

    def tell(self, merits: Sequence[float]) -> None:
        """Take the merit of each table from the last `ask`. Higher is better."""
        self._search.tell([(p, -merit) for p, merit in zip(self._points, merits, strict=True)])
        self._centres.append(self._search.mean.copy())

    @property
    def best(self) -> WeightTable:
        """The mean over the later half of the generations, since noise makes the search drift."""
        return self._weights_at(np.mean(self._centres[len(self._centres) // 2 :], axis=0))

    def _weights_at(self, point: np.ndarray) -> WeightTable:
        values = (self._origin + self._scale * point.reshape(self._origin.shape)).round()
        pairs = zip(self._free, values.astype(int), strict=True)
        return self._start | {
            name: pair.clip(*weight_limits(name)).tolist() for name, pair in pairs
        }
