"""Kinds of evidence for a claim. Each gives an effect, and its interval at any confidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, median
from typing import Protocol

import polars as pl

from pipeline.statistics.intervals import paired_interval, wilson_interval

Interval = tuple[float, float]


class Evidence(Protocol):
    @property
    def count(self) -> int:
        """The number of deals or games. `effect` and `interval` are used only if it is not 0."""

    @property
    def effect(self) -> Interval:
        """The observed effect, as a range. Its ends differ only if some cases are undecided."""

    def interval(self, z: float) -> Interval: ...


def _evaluated(ends: tuple[pl.Expr, pl.Expr]) -> Interval:
    return pl.select(low=ends[0], high=ends[1]).row(0)


@dataclass(frozen=True)
class Difference:
    """The difference between two win rates on the same deals."""

    count: int
    first_only: int
    second_only: int

    @property
    def effect(self) -> Interval:
        difference = (self.first_only - self.second_only) / self.count
        return difference, difference

    def interval(self, z: float) -> Interval:
        first, second, count = map(pl.lit, (self.first_only, self.second_only, self.count))
        return _evaluated(paired_interval(first, second, count, z))


@dataclass(frozen=True)
class Share:
    count: int
    hits: int

    @property
    def effect(self) -> Interval:
        return self.hits / self.count, self.hits / self.count

    def interval(self, z: float) -> Interval:
        return _evaluated(wilson_interval(pl.lit(self.hits), pl.lit(self.count), z))


@dataclass(frozen=True)
class Median:
    """The median of values from 0 to `ceiling`, each known only to lie between two bounds."""

    least: Sequence[int]
    most: Sequence[int]
    ceiling: int

    @property
    def count(self) -> int:
        return len(self.least)

    @property
    def effect(self) -> Interval:
        return median(self.least), median(self.most)

    def interval(self, z: float) -> Interval:
        """The interval uses order statistics, so it assumes nothing about the distribution."""
        from scipy.special import bdtr  # slow to import, and most commands do not need it

        tails = bdtr(range(self.count), self.count, 0.5)
        outside = int((tails <= NormalDist().cdf(-z)).sum())
        if not outside:
            return 0, self.ceiling
        return sorted(self.least)[outside - 1], sorted(self.most)[-outside]
