"""Moving a run in parts, by parking some of them in spaces and cells on the way."""

from sim.cards import MAX_RANKS
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, lowest, signed, without_lowest
from sim.compile.record import Array
from sim.engine.codes import make_move

_TASK = 5  # how many array entries one task takes


@inline
def most_parts(spaces: int, cells: int) -> int:
    """How many parts a run may have, given the sets of spaces and cells to park them in."""
    return count(cells) + 1 << count(spaces)


@routine
def plan_carry(
    parts: int, source: int, target: int, spaces: int, cells: int, moves: Array, tasks: Array
) -> int:
    """Fill `moves` with those that take the run from `source` to `target`, and count them.

    `tasks` starts with the card that heads each part, from the top of the column down. The rest of
    it is scratch space, for a stack of what is still to be moved.
    """
    found, waiting = 0, _add(tasks, MAX_RANKS, 0, parts, source, target, spaces)
    while waiting > MAX_RANKS:
        waiting -= _TASK
        first, end = signed(tasks[waiting]), signed(tasks[waiting + 1])
        here, there = signed(tasks[waiting + 2]), signed(tasks[waiting + 3])
        spaces = signed(tasks[waiting + 4])
        if end - first <= most_parts(0, cells):
            found = _through_cells(tasks[first:end], here, there, cells, moves, found)
            continue
        # Park as few parts as possible in a space, move the rest, then move the parked ones onto
        # them. The tasks are pushed in reverse order, since the last one pushed is done first.
        parking, others = lowest(spaces), without_lowest(spaces)
        split = max(first + 1, end - most_parts(others, cells))
        waiting = _add(tasks, waiting, first, split, parking, there, others)
        waiting = _add(tasks, waiting, split, end, here, there, others)
        waiting = _add(tasks, waiting, first, split, here, parking, others)
    return found


@inline
def _through_cells(heads: Array, here: int, there: int, cells: int, moves: Array, at: int) -> int:
    parked = len(heads) - 1
    moves[at + parked] = make_move(heads[parked], here, there)
    for part in range(parked):
        moves[at + part] = make_move(heads[part], here, lowest(cells))
        moves[at + 2 * parked - part] = make_move(heads[part], lowest(cells), there)
        cells = without_lowest(cells)
    return at + 2 * parked + 1


@inline
def _add(tasks: Array, at: int, first: int, end: int, here: int, there: int, spaces: int) -> int:
    """Push a task: move the parts from `first` to `end - 1` from `here` to `there`."""
    tasks[at], tasks[at + 1], tasks[at + 2] = first, end, here
    tasks[at + 3], tasks[at + 4] = there, spaces
    return at + _TASK
