"""Choosing deals for a calendar, so that their difficulty rises evenly.

Most games have far more deals of some difficulties than of others, so sorting the first ones found
would not do. Instead, the days get evenly spaced difficulties, over the widest range that the deals
on hand can fill.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from math import ceil, floor
from typing import NamedTuple

#: Through what period the difficulty rises. `year` is the whole calendar, however long.
RISES = ("year", "week")
MAX_DAYS = 3660
#: A deal's difficulty may differ from its day's by this share of the whole range. Scores come in
#: clumps, so a tighter limit would end the range at the first gap between them.
_TOLERANCE = 0.05


class Calendar(NamedTuple):
    first: date
    rise: str

    @property
    def days_in_year(self) -> int:
        a_year_on = self.first.replace(day=1, year=self.first.year + 1)
        return (a_year_on - self.first.replace(day=1)).days

    def assign(self, difficulties: Mapping[int, float], days: int) -> dict[date, int]:
        """By date, a seed from among these. There must be at least as many seeds as days."""
        dates = [self.first + timedelta(day) for day in range(days)]
        steps = {
            day: day.weekday() / 6 if self.rise == "week" else number / max(days - 1, 1)
            for number, day in enumerate(dates)
        }
        by_step = sorted(dates, key=steps.__getitem__)
        seeds = sorted(difficulties, key=lambda seed: (difficulties[seed], seed))
        places = _evenly_spaced([difficulties[s] for s in seeds], [steps[day] for day in by_step])
        chosen = {day: seeds[place] for day, place in zip(by_step, places, strict=True)}
        return dict(sorted(chosen.items()))


def _evenly_spaced(scores: Sequence[float], steps: Sequence[float]) -> list[int]:
    """A different place in the sorted `scores` for each of the sorted `steps`, from 0 to 1."""
    least, most = floor(scores[0]), ceil(scores[-1])
    tolerance = _TOLERANCE
    while True:
        for width in range(max(most - least, 1), 0, -1):
            for low in range(least, max(most - width, least) + 1):
                targets = (low + step * width for step in steps)
                if earliest := _earliest(scores, targets, tolerance * width):
                    return _nearest(scores, [low + step * width for step in steps], earliest)
        tolerance *= 2


def _earliest(scores: Sequence[float], targets: Iterable[float], tolerance: float) -> list[int]:
    """The lowest places whose scores are near enough to the targets. Empty if there are none."""
    places = [-1]
    for target in targets:
        place = bisect_left(scores, target - tolerance, places[-1] + 1)
        if place == len(scores) or scores[place] > target + tolerance:
            return []
        places.append(place)
    return places[1:]


def _nearest(scores: Sequence[float], targets: Sequence[float], earliest: list[int]) -> list[int]:
    """Move each place up towards its target, as far as the later ones allow."""
    places = [len(scores)]
    for target, first in zip(reversed(targets), reversed(earliest), strict=True):
        above = bisect_left(scores, target, first, places[-1] - 1)
        either = above, max(above - 1, first)
        places.append(min((abs(scores[place] - target), place) for place in either)[1])
    return places[:0:-1]
