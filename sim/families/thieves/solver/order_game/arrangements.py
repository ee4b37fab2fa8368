"""How the placed cards of one suit lie, and compiled searches over the ways to rearrange them."""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_DECKS, MAX_RANKS
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, has, heap_pop, heap_push, mix, signed
from sim.compile.record import Array, Record, field

# A run is one byte: what it stands on, times BASE, plus the rank of its lowest card. The highest
# card of a run in a space is placed. That of any other run is a host, or is ignored.
BASE = 16
NO_RUN = 0
IN_SPACE, ON_IGNORED, ON_HOST = 1, 2, 3  # a host's copy is added to ON_HOST
# A place is a run, as the rank of its highest card times PLACE plus its byte, or one of these.
PLACE = 256
FOUNDATION, EMPTY_COLUMN, WASTE_TOP = 1, 2, 3
NO_PARENT = -1
_INDEX_BITS = 24
_LAST_INDEX = (1 << _INDEX_BITS) - 1
_FACTOR = 0x2545F4914F6CDD1D


# Suits never build on each other, so they affect each other only through the number of spaces that
# they use. An arrangement therefore names no column. It lists the suit's runs, each under the rank
# of its highest card, and counts the copies of each rank that are home.
#
# A search may *ignore* some cards, so that its result holds wherever those are. An ignored card is
# taken to be as helpful as it could ever be: it needs no place, it is a parent for good, and the
# foundations may count on it. Erasing the ignored cards from a real line leaves a legal line here.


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


# Compiled searches over the arrangements of one suit.
#
# Each kernel takes a set of arrangements, as their numbers in a `Pool`, and writes another set to
# `pool.found`. It returns that set's size. A set that reaches `pool.step.limit` may be incomplete.


class Step(Record):
    """What the kernel that is running works with."""

    stored: int = field(np.int64)  # arrangements in the pool
    found: int = field(np.int64)
    limit: int = field(np.int64)
    stamp: int = field(np.int64)  # marks this step's entries in the hash table
    spaces: int = field(np.int64)  # the most that the suit may use


class Pool(NamedTuple):
    step: Step
    rules: SuitRules
    arrangements: Array
    words: Array  # `arrangements`, viewed as 64-bit words
    #: By arrangement: the one that it came from, and the rank, source and target of the move.
    moves: Array
    found: Array
    table: Array
    queue: Array
    lifted: Arrangement  # the one being expanded, without the cards that are moving


def new_pool(size: int, largest_set: int) -> Pool:
    arrangements = np.empty(size, Arrangement.dtype)
    return Pool(
        Step.new(),
        SuitRules.new(),
        arrangements,
        arrangements.view(np.int64).reshape(size, WORDS),
        np.empty((size, 4), np.int32),
        np.empty(largest_set, np.int32),
        np.zeros(4 << largest_set.bit_length(), np.int64),
        np.zeros(largest_set + 2, np.int64),
        Arrangement.new(),
    )


@kernel
def rearrange(pool: Pool, members: Array, spaces: int, host_rank: int, host_base: int) -> int:
    """The members, and every arrangement that moving placed cards reaches within `spaces` spaces.

    The most useful are searched first, in case the set is cut short: those that use few spaces,
    have many cards home, and have few cards on the host that is named, if any is.
    """
    _begin(pool, spaces)
    pool.queue[0] = 0
    for member in members:
        if spaces_used(pool.arrangements[member]) <= spaces:
            _keep_if_new(pool, member)
    queued = 0
    while pool.step.found < pool.step.limit:
        for member in pool.found[queued : pool.step.found]:
            merit = _merit(pool, pool.arrangements[member], host_rank, host_base)
            heap_push(pool.queue, merit << _INDEX_BITS | _LAST_INDEX - member)
        queued = pool.step.found
        if pool.queue[0] == 0:
            break
        _expand(pool, _LAST_INDEX - (heap_pop(pool.queue) & _LAST_INDEX))
    return pool.step.found


@kernel
def make_first_move(pool: Pool, members: Array, spaces: int, rank: int, host_base: int) -> int:
    """Every result of one first move: of a host, or of a waste card if `host_base` is 0."""
    _begin(pool, spaces)
    for member in members:
        for slot in range(MAX_DECKS if host_base else 1):
            copy_into(pool.lifted, pool.arrangements[member])
            source, low = WASTE_TOP, rank
            if host_base:
                run = run_at(pool.lifted, rank, slot)
                source, low = rank * PLACE + run, run % BASE
                if run // BASE != host_base or (low < rank and not pool.rules.groups):
                    continue
                replace_run(pool.lifted, rank, run, NO_RUN)
            _put_down(pool, member, rank, low, source, True)
    return pool.step.found


@kernel
def add_run(pool: Pool, members: Array, high: int, run: int) -> int:
    """The members, each with a run that has just been uncovered."""
    _begin(pool, 0)
    for member in members:
        copy_into(pool.lifted, pool.arrangements[member])
        replace_run(_new_child(pool), high, NO_RUN, run)
        _keep_child(pool, member, 0, 0, 0)
    return pool.step.found


@kernel
def place_anywhere(pool: Pool, bare: int, spaces: int, placed: Array, bottom_ranks: int) -> int:
    """Every way to add placed cards, counted by rank, to one arrangement that has only hosts.

    `bottom_ranks` is the set of ranks that were at the foot of a column all along, and so may be
    in a space whatever an empty column takes.
    """
    pool.found[0], pool.step.found = bare, 1
    waiting = pool.queue  # as a plain list
    for rank in range(pool.rules.ranks, 0, -1):
        for left in range(placed[rank], 0, -1):
            members = pool.step.found
            if members >= pool.step.limit:
                return members
            for index in range(members):
                waiting[index] = pool.found[index]
            _begin(pool, spaces)
            for member in waiting[:members]:
                copy_into(pool.lifted, pool.arrangements[member])
                if pool.lifted.home[rank] < _most_home(pool, placed, rank):
                    _new_child(pool).home[rank] += 1
                    _keep_child(pool, member, 0, 0, 0)
                if _holds_up_foundations(pool, rank, left - 1):
                    to_space = pool.rules.fills_spaces[rank] != 0 or has(bottom_ranks, rank)
                    _put_in_columns(pool, member, rank, rank, 0, to_space)
    return pool.step.found


@inline
def _most_home(pool: Pool, placed: Array, rank: int) -> int:
    most = pool.rules.decks
    for lower in range(1, rank):
        most = min(most, signed(placed[lower]) + signed(pool.rules.ignored[lower]))
    return most


@inline
def _holds_up_foundations(pool: Pool, rank: int, to_come: int) -> bool:
    """Whether enough copies of a rank can still be home to lie under the higher cards there."""
    most = signed(pool.lifted.home[rank]) + signed(pool.rules.ignored[rank]) + to_come
    holds = True
    for higher in range(rank + 1, pool.rules.ranks + 1):
        holds &= pool.lifted.home[higher] <= most
    return holds


@inline
def _begin(pool: Pool, spaces: int) -> None:
    pool.step.stamp += 1
    pool.step.found, pool.step.spaces = 0, spaces


@inline
def _merit(pool: Pool, arrangement: Arrangement, host_rank: int, host_base: int) -> int:
    merit = 1000 - 12 * spaces_used(arrangement)
    for rank in range(1, pool.rules.ranks + 1):
        merit += signed(arrangement.home[rank])
    for slot in range(MAX_DECKS):
        run = run_at(arrangement, host_rank, slot)
        if host_base and run // BASE == host_base:
            merit -= 16 * (host_rank - run % BASE)
    return merit


@routine
def _expand(pool: Pool, member: int) -> None:
    rules, arrangement = pool.rules, pool.arrangements[member]
    for high in range(1, rules.ranks + 1):
        for slot in range(rules.decks):
            run = run_at(arrangement, high, slot)
            if run == NO_RUN:
                break
            low, highest_placed = run % BASE, high - (run // BASE != IN_SPACE)
            for rank in range(low, min(highest_placed, high if rules.groups else low) + 1):
                copy_into(pool.lifted, arrangement)
                rest = NO_RUN if rank == high else run - low + rank + 1
                replace_run(pool.lifted, high, run, rest)
                _put_down(pool, member, rank, low, high * PLACE + run, rank < high)
        if can_come_back(rules, arrangement, high):
            copy_into(pool.lifted, arrangement)
            pool.lifted.home[high] -= 1
            _put_in_columns(pool, member, high, high, FOUNDATION, rules.fills_spaces[high] != 0)


@routine
def _put_down(pool: Pool, parent: int, high: int, low: int, source: int, to_space: bool) -> None:
    """Put the cards from rank `high` down to `low` in each place that takes them."""
    if high == low and can_go_home(pool.rules, pool.lifted, high):
        _new_child(pool).home[high] += 1
        _keep_child(pool, parent, high, source, FOUNDATION)
    if high > pool.rules.finished:
        to_space = to_space and pool.rules.fills_spaces[high] != 0
        _put_in_columns(pool, parent, high, low, source, to_space)


@routine
def _put_in_columns(
    pool: Pool, parent: int, high: int, low: int, source: int, to_space: bool
) -> None:
    rules, lifted = pool.rules, pool.lifted
    for above in range(high + 1, rules.ranks + 1):
        for slot in range(rules.decks):
            run = run_at(lifted, above, slot)
            if run % BASE == high + 1:
                replace_run(_new_child(pool), above, run, run - high - 1 + low)
                _keep_child(pool, parent, high, source, above * PLACE + run)
    if to_space and spaces_used(lifted) < pool.step.spaces:
        replace_run(_new_child(pool), high, NO_RUN, IN_SPACE * BASE + low)
        _keep_child(pool, parent, high, source, EMPTY_COLUMN)


@inline
def _new_child(pool: Pool) -> Arrangement:
    """A copy of `pool.lifted`, in the pool's first free slot."""
    child = pool.arrangements[pool.step.stored]
    copy_into(child, pool.lifted)
    return child


@routine
def _keep_child(pool: Pool, parent: int, rank: int, source: int, target: int) -> None:
    child = pool.step.stored
    if _keep_if_new(pool, child):
        move = pool.moves[child]
        move[0], move[1], move[2], move[3] = parent, rank, source, target
        pool.step.stored += 1


@routine
def _keep_if_new(pool: Pool, member: int) -> bool:
    step, words, table = pool.step, pool.words, pool.table
    if step.found >= step.limit:
        return False
    digest = 0
    for word in range(WORDS):
        digest = (digest + words[member, word]) * _FACTOR
        digest ^= digest >> 32
    mask = min(len(table), 4 * step.limit) - 1
    slot = mix(digest) & mask
    while table[slot] >> _INDEX_BITS == step.stamp:
        differences = 0
        for word in range(WORDS):
            differences |= words[member, word] ^ words[table[slot] & _LAST_INDEX, word]
        if differences == 0:
            return False
        slot = (slot + 1) & mask
    table[slot] = step.stamp << _INDEX_BITS | member
    pool.found[step.found] = member
    step.found += 1
    return True
