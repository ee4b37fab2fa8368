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
#: A deal's difficulty may be this far from its day's, or a third of a step if that is more.
_TOLERANCE = 1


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
    tolerance, count = _TOLERANCE, len(set(steps))
    while True:
        for width in range(most - least, -1, -1):
            for low in range(least, most - width + 1):
                targets = (low + step * width for step in steps)
                if places := _near(scores, targets, max(tolerance, width / count / 3)):
                    return places
        tolerance *= 2


def _near(scores: Sequence[float], targets: Iterable[float], tolerance: float) -> list[int] | None:
    places = [-1]
    for target in targets:
        place = bisect_left(scores, target - tolerance, places[-1] + 1)
        if place == len(scores) or scores[place] > target + tolerance:
            return None
        places.append(place)
    return places[1:]
