"""The set of positions that a complete search has met, compared word for word, not by hash."""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_CARDS, MAX_COLUMNS
from sim.compile.jit import inline, routine
from sim.compile.primitives import mix
from sim.compile.record import Array, Record, field

MAX_KEY_WORDS = (MAX_CARDS + 3 * MAX_COLUMNS) // 8 + 4
_LOW_HALF = (1 << 32) - 1


class Counts(Record):
    positions: int = field(np.int64)  # looked at, repeats included
    budget: int = field(np.int64)  # the most to look at; another thread may lower it
    stored: int = field(np.int64)
    words: int = field(np.int64)  # where the next key is to be written


class Seen(NamedTuple):
    counts: Counts
    slots: Array  # a hash table; an entry has the top half of a key's hash and the key's offset
    keys: Array  # end to end; no key may be the start of another
    key_bytes: Array  # `keys`, viewed as bytes


def new_seen(slots: int, words: int, budget: int) -> Seen:
    keys = np.empty(1 + words + MAX_KEY_WORDS, np.int64)
    counts = Counts.new(words=1, budget=budget)
    return Seen(counts, np.zeros(slots, np.int64), keys, keys.view(np.uint8))


@inline
def must_stop(seen: Seen) -> bool:
    counts = seen.counts
    full = counts.words + MAX_KEY_WORDS > len(seen.keys) or 2 * counts.stored >= len(seen.slots)
    return full or counts.positions >= counts.budget


@routine
def keep_if_new(seen: Seen, words: int) -> bool:
    """Store the key just written at `counts.words` if it is new, and say whether it was.

    The key is `words` words long.
    """
    counts, slots, keys, _ = seen
    counts.positions += 1
    digest = 0
    for word in range(words):
        digest = mix(digest ^ keys[counts.words + word])
    slot, tag = digest & (len(slots) - 1), digest & ~_LOW_HALF
    while slots[slot]:
        start = slots[slot] & _LOW_HALF
        if slots[slot] & ~_LOW_HALF == tag and _same(keys, start, counts.words, words):
            return False
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = tag | counts.words
    counts.words += words
    counts.stored += 1
    return True


@inline
def _same(keys: Array, first: int, second: int, words: int) -> bool:
    word = 0
    while word < words and keys[first + word] == keys[second + word]:
        word += 1
    return word == words
