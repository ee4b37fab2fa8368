"""How the placed cards of one suit lie, and the moves that change it.

Suits never build on each other, so they affect each other only through the number of spaces that
they use. An arrangement therefore names no column. It lists the suit's runs, each under the rank of
its highest card, and counts the copies of each rank that are home.

A search may *ignore* some cards, so that its result holds wherever those are. An ignored card is
taken to be as helpful as it could ever be: it needs no place, it is a parent for good, and the
foundations may count on it. Erasing the ignored cards from a real line leaves a legal line here.
"""

import numpy as np

from sim._codes import MAX_DECKS, MAX_RANKS
from sim._compile import Array, Record, field, inline, signed

# A run is one byte: what it stands on, times BASE, plus the rank of its lowest card. The highest
# card of a run in a space is placed. That of any other run is a host, or is ignored.
BASE = 16
NO_RUN = 0
IN_SPACE, ON_IGNORED, ON_HOST = 1, 2, 3  # a host's copy is added to ON_HOST

# A place is a run, as the rank of its highest card times PLACE plus its byte, or one of these.
PLACE = 256
FOUNDATION, EMPTY_COLUMN, WASTE_TOP = 1, 2, 3


class Arrangement(Record):
    runs: Array = field(np.uint8, MAX_RANKS + 1, MAX_DECKS)  # in descending order within a rank
    home: Array = field(np.uint8, MAX_RANKS + 1)  # by rank; SPACES_USED takes the unused rank 0


SPACES_USED = 0
WORDS = Arrangement.dtype.itemsize // 8


class SuitRules(Record):
    ranks: int = field(np.int64)
    decks: int = field(np.int64)
    groups: bool = field(np.bool_)
    take_back: bool = field(np.bool_)
    fills_spaces: Array = field(np.uint8, MAX_RANKS + 1)  # by rank
    ignored: Array = field(np.uint8, MAX_RANKS + 1)  # by rank, how many copies
    #: Cards up to this rank only ever go home.
    finished: int = field(np.int64)


@inline
def spaces_used(arrangement: Arrangement) -> int:
    return signed(arrangement.home[SPACES_USED])


@inline
def run_at(arrangement: Arrangement, high: int, slot: int) -> int:
    return signed(arrangement.runs[high, slot])


@inline
def replace_run(arrangement: Arrangement, high: int, old: int, new: int) -> bool:
    """Replace run `old` with `new`, and say whether `old` was there. Either may be NO_RUN."""
    runs = arrangement.runs
    for slot in range(MAX_DECKS):
        if runs[high, slot] == old:
            runs[high, slot] = new
            for first in (0, 1, 0):
                if runs[high, first] < runs[high, first + 1]:
                    later = runs[high, first + 1]
                    runs[high, first + 1], runs[high, first] = runs[high, first], later
            arrangement.home[SPACES_USED] += (new // BASE == IN_SPACE) - (old // BASE == IN_SPACE)
            return True
    return False


@inline
def can_go_home(rules: SuitRules, arrangement: Arrangement, rank: int) -> bool:
    """Whether every lower rank has more copies home, or ignored, than this one has home."""
    for lower in range(rank - 1, 0, -1):
        if arrangement.home[lower] + rules.ignored[lower] <= arrangement.home[rank]:
            return False
        if rules.ignored[lower] == 0:
            break
    return True


@inline
def can_come_back(rules: SuitRules, arrangement: Arrangement, rank: int) -> bool:
    """Whether a copy is home that no higher card there rests on."""
    if not rules.take_back or rank <= rules.finished or arrangement.home[rank] == 0:
        return False
    for higher in range(rank + 1, rules.ranks + 1):
        if arrangement.home[higher] >= arrangement.home[rank] + rules.ignored[rank]:
            return False
        if rules.ignored[higher] == 0:
            break
    return True
