"""A SAT solver for clauses about an order of events.

It is the usual conflict-driven solver, with watched literals, learnt clauses, activities, saved
phases and restarts. What a library lacks is that it knows the order to be transitive. As clauses,
that would be half of the formula and would take most of the time.

Outside this module a literal is a variable's number, negated for "not". Here it is twice that
number, plus one for "not".
"""

import numpy as np

from sim.cards import MAX_CARDS
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import lowest, only, signed, unsigned, without_lowest
from sim.compile.record import Array, Record, field

SATISFIED, UNSATISFIABLE, UNDECIDED, NOT_AS_ASSUMED, FULL = range(5)

# The most that there is room for. Only the memory that a search touches is really used.
MAX_VARIABLES = 1_000_000
_CLAUSE_WORDS, _WATCHES = 40_000_000, 30_000_000
_MAX_EVENTS = 2 * MAX_CARDS
_SET_BITS = 6  # a set of events has 2 to this power of them in each word
_SET_WORDS = (_MAX_EVENTS >> _SET_BITS) + 1

_UNSET, _TRUE, _FALSE = 0, 1, -1
# A clause is these three words and then its literals, of which the first two are watched.
_SIZE, _GLUE, _LAST_USED, _LITERALS = range(4)
_SCRATCH, _FIRST_CLAUSE = 1, 8  # the first is where a step of transitivity is written as a clause
_NONE = 0  # in place of a clause or a literal
_START, _LENGTH, _ROOM = range(3)  # of a literal's list of watches
_IN_CLAUSE, _IMPLIED = 1, 2  # marks on variables while a clause is learnt

_DECAY = 0.95
_RESTART_CONFLICTS = 100
_TIDY_CONFLICTS = 2000
#: A learnt clause's *glue* is its number of decision levels. With little, it is kept for longer.
_LITTLE_GLUE, _KEPT_LONG, _KEPT_BRIEFLY = 6, 20_000, 2000


class Solver(Record):
    variables: int = field(np.int64)
    conflicts: int = field(np.int64)
    is_refuted: bool = field(np.bool_)
    is_full: bool = field(np.bool_)
    level: int = field(np.int64)
    assigned: int = field(np.int64)  # how many literals the trail has
    propagated: int = field(np.int64)
    clauses_end: int = field(np.int64)
    watches_end: int = field(np.int64)
    queued: int = field(np.int64)
    marked: int = field(np.int64)
    bump: float = field(np.float64)
    restarts: int = field(np.int64)
    next_restart: int = field(np.int64)
    next_tidy: int = field(np.int64)

    # The order. Its variables come first.
    last_order_literal: int = field(np.int64)
    set_words: int = field(np.int64)
    before: Array = field(np.int32, _MAX_EVENTS, _MAX_EVENTS)  # literals
    events: Array = field(np.int16, _MAX_EVENTS**2, 2)  # by literal, the earlier and the later
    # By event, the sets of those that it is compared with, that follow it, and that precede it.
    compared: Array = field(np.int64, _MAX_EVENTS, _SET_WORDS)
    later: Array = field(np.int64, _MAX_EVENTS, _SET_WORDS)
    earlier: Array = field(np.int64, _MAX_EVENTS, _SET_WORDS)

    # By literal.
    values: Array = field(np.int8, 2 * MAX_VARIABLES)
    lists: Array = field(np.int32, 2 * MAX_VARIABLES, 3)
    # By variable. A reason is a clause, or for a step of transitivity, -1 less the middle event.
    levels: Array = field(np.int32, MAX_VARIABLES)
    reasons: Array = field(np.int32, MAX_VARIABLES)
    phases: Array = field(np.uint8, MAX_VARIABLES)
    marks: Array = field(np.uint8, MAX_VARIABLES)
    activities: Array = field(np.float64, MAX_VARIABLES)
    places: Array = field(np.int32, MAX_VARIABLES)  # in `queue`, or 0

    queue: Array = field(np.int32, MAX_VARIABLES)  # a heap by activity, from index 1
    trail: Array = field(np.int32, MAX_VARIABLES)
    level_starts: Array = field(np.int32, MAX_VARIABLES)
    level_seen_at: Array = field(np.int32, MAX_VARIABLES)  # the last conflict whose clause had it
    marked_variables: Array = field(np.int32, MAX_VARIABLES)
    clauses: Array = field(np.int32, _CLAUSE_WORDS)
    #: A watch is another literal of the clause, and the clause, negated if it has only those two.
    watches: Array = field(np.int32, _WATCHES, 2)


def new_solver(before: Array) -> Solver:
    """`before[a, b]` says that event a precedes b. It is 0 for events that are not compared.

    Variable 1 stands for "true", and the variables of `before` must follow it.
    """
    solver = Solver.new(clauses_end=_FIRST_CLAUSE, bump=1, next_tidy=_TIDY_CONFLICTS)
    events, literals = len(before), 2 * np.abs(before) + (before < 0)
    solver.before[:events, :events] = literals
    solver.events[literals] = np.moveaxis(np.indices(before.shape), 0, -1)
    solver.last_order_literal, solver.set_words = literals.max(initial=3), (events >> _SET_BITS) + 1
    pairs = {"compared": (before != 0) & ~np.eye(events, dtype=bool), "later": before == 1}
    for name, members in (pairs | {"earlier": pairs["later"].T}).items():
        bits = np.packbits(members, axis=1, bitorder="little")
        getattr(solver, name).view(np.uint8)[:events, : bits.shape[1]] = bits
    solver.values[2:4] = _TRUE, _FALSE
    return solver


@kernel
def add_clauses(solver: Solver, variables: int, rows: Array) -> None:
    """Each row is a clause. No variable may have a number above `variables`."""
    _backtrack(solver, 0)
    while solver.variables < variables:
        solver.variables += 1
        _enqueue(solver, solver.variables)
    for row in rows:
        start, size = solver.clauses_end + _LITERALS, 0
        for written in row:
            solver.clauses[start + size] = 2 * abs(signed(written)) + (written < 0)
            size += 1
        _keep_simplified(solver, solver.clauses_end, size, 0, 0)


@kernel
def search(solver: Solver, conflicts: int, assumed: int) -> int:
    """Go on for up to this many conflicts. After SATISFIED, `values` holds the solution."""
    limit, assumption = solver.conflicts + conflicts, 2 * assumed
    while not (solver.is_refuted or solver.is_full):
        conflict = _propagate(solver)
        if conflict != _NONE:
            solver.conflicts += 1
            solver.is_refuted = solver.level == 0
            if solver.level:
                _learn(solver, conflict)
        elif solver.conflicts >= limit:
            return UNDECIDED
        elif solver.conflicts >= solver.next_tidy:
            _tidy(solver)
        elif solver.conflicts >= solver.next_restart:
            _restart(solver)
        elif solver.values[assumption] == _FALSE:
            return NOT_AS_ASSUMED
        else:
            is_due = assumed != _NONE and solver.values[assumption] == _UNSET
            literal = assumption if is_due else _most_active(solver)
            if literal == _NONE:
                return SATISFIED
            solver.level_starts[solver.level] = solver.assigned
            solver.level += 1
            _assign(solver, literal, _NONE)
    return FULL if solver.is_full else UNSATISFIABLE


@inline
def _assign(solver: Solver, literal: int, reason: int) -> None:
    literal = unsigned(literal)
    solver.values[literal], solver.values[literal ^ 1] = _TRUE, _FALSE
    solver.levels[literal >> 1], solver.reasons[literal >> 1] = solver.level, reason
    solver.trail[unsigned(solver.assigned)] = literal
    solver.assigned += 1
    _flip_in_order(solver, literal)


@inline
def _flip_in_order(solver: Solver, literal: int) -> None:
    """Add the literal to the sets of later and earlier events, or take it out again."""
    if literal <= solver.last_order_literal:
        a, b = unsigned(solver.events[literal, 0]), unsigned(solver.events[literal, 1])
        solver.later[a, b >> _SET_BITS] ^= only(b & 63)
        solver.earlier[b, a >> _SET_BITS] ^= only(a & 63)


@routine
def _backtrack(solver: Solver, level: int) -> None:
    if solver.level > level:
        start = signed(solver.level_starts[level])
        for index in range(start, solver.assigned):
            literal = unsigned(solver.trail[unsigned(index)])
            solver.values[literal] = solver.values[literal ^ 1] = _UNSET
            solver.phases[literal >> 1] = literal & 1 == 0
            _flip_in_order(solver, literal)
            _enqueue(solver, literal >> 1)
        solver.level, solver.assigned, solver.propagated = level, start, start


@routine
def _propagate(solver: Solver) -> int:
    """Assign all that follows from the trail. The result is a clause that is false, or _NONE."""
    conflict = _NONE
    while conflict == _NONE and solver.propagated < solver.assigned:
        literal = unsigned(solver.trail[unsigned(solver.propagated)])
        solver.propagated += 1
        if literal <= solver.last_order_literal:
            conflict = _propagate_order(solver, literal)
        if conflict == _NONE:
            conflict = _visit_watches(solver, literal ^ 1)
    return conflict


@inline
def _propagate_order(solver: Solver, literal: int) -> int:
    """Now that a precedes b, it precedes what follows b, and b follows what precedes a."""
    a, b = unsigned(solver.events[literal, 0]), unsigned(solver.events[literal, 1])
    for word in range(solver.set_words):
        new = solver.later[b, word] & ~solver.later[a, word] & solver.compared[a, word]
        while new:
            if not _infer(solver, a, b, (word << _SET_BITS) + lowest(new)):
                return _SCRATCH
            new = without_lowest(new)
        new = solver.earlier[a, word] & ~solver.earlier[b, word] & solver.compared[b, word]
        while new:
            if not _infer(solver, (word << _SET_BITS) + lowest(new), a, b):
                return _SCRATCH
            new = without_lowest(new)
    return _NONE


@inline
def _infer(solver: Solver, first: int, middle: int, last: int) -> bool:
    literal = unsigned(solver.before[unsigned(first), unsigned(last)])
    if solver.values[literal] == _FALSE:
        _write_transitivity(solver, first, middle, last)
        return False
    _assign(solver, literal, -1 - middle)
    return True


@inline
def _write_transitivity(solver: Solver, first: int, middle: int, last: int) -> None:
    solver.clauses[_SCRATCH + _SIZE] = 3
    solver.clauses[_SCRATCH + _LITERALS] = solver.before[first, last]
    solver.clauses[_SCRATCH + _LITERALS + 1] = solver.before[first, middle] ^ 1
    solver.clauses[_SCRATCH + _LITERALS + 2] = solver.before[middle, last] ^ 1


@inline
def _visit_watches(solver: Solver, false: int) -> int:
    """Find each clause that watches a literal, which is now false, another one to watch."""
    watches, clauses, values = solver.watches, solver.clauses, solver.values
    start = kept = unsigned(solver.lists[false, _START])
    conflict = _NONE
    for index in range(start, start + solver.lists[false, _LENGTH]):
        other, clause = unsigned(watches[unsigned(index), 0]), signed(watches[unsigned(index), 1])
        if values[other] != _TRUE and conflict == _NONE:
            if clause > 0:
                first = unsigned(clause + _LITERALS)
                other = unsigned(clauses[first] ^ clauses[first + 1] ^ false)
                if values[other] != _TRUE and _watch_another(solver, clause, other, false):
                    continue
            if values[other] == _UNSET:
                _assign(solver, other, abs(clause))
            elif values[other] == _FALSE:
                conflict = abs(clause)
        watches[unsigned(kept), 0], watches[unsigned(kept), 1] = other, clause
        kept += 1
    solver.lists[false, _LENGTH] = kept - start
    return conflict


@inline
def _watch_another(solver: Solver, clause: int, other: int, false: int) -> bool:
    clauses, first = solver.clauses, unsigned(clause + _LITERALS)
    for index in range(first + 2, first + clauses[unsigned(clause + _SIZE)]):
        literal = unsigned(clauses[unsigned(index)])
        if solver.values[literal] != _FALSE:
            clauses[first], clauses[first + 1], clauses[unsigned(index)] = other, literal, false
            _watch(solver, literal, other, clause)
            return True
    return False


@inline
def _watch(solver: Solver, literal: int, other: int, clause: int) -> None:
    lists = solver.lists
    if lists[literal, _LENGTH] < lists[literal, _ROOM] or _lengthen(solver, literal):
        end = unsigned(lists[literal, _START] + lists[literal, _LENGTH])
        solver.watches[end, 0], solver.watches[end, 1] = other, clause
        lists[literal, _LENGTH] += 1


@routine
def _lengthen(solver: Solver, literal: int) -> bool:
    """Move a literal's watches to where they have twice the room."""
    start, length = signed(solver.lists[literal, _START]), signed(solver.lists[literal, _LENGTH])
    end, room = solver.watches_end, 2 * length + 4
    solver.is_full |= end + room > _WATCHES
    if not solver.is_full:
        for index in range(length):
            for part in range(2):
                solver.watches[end + index, part] = solver.watches[start + index, part]
        solver.lists[literal, _START], solver.lists[literal, _ROOM] = end, room
        solver.watches_end += room
    return not solver.is_full


@routine
def _keep_simplified(solver: Solver, source: int, size: int, glue: int, last_used: int) -> None:
    """At level 0, copy a clause to `clauses_end`, without what is already known or is repeated."""
    clauses, start, kept = solver.clauses, solver.clauses_end + _LITERALS, 0
    is_satisfied = False
    for literal in clauses[source + _LITERALS : source + _LITERALS + size]:
        sign, mark = 1 + (literal & 1), solver.marks[literal >> 1]
        is_satisfied |= solver.values[literal] == _TRUE or mark == 3 - sign
        if solver.values[literal] == _UNSET and not mark:
            clauses[start + kept], solver.marks[literal >> 1] = literal, sign
            kept += 1
    for literal in clauses[start : start + kept]:
        solver.marks[literal >> 1] = 0
    if is_satisfied:
        return
    solver.is_refuted |= kept == 0
    if kept == 1:
        _assign(solver, clauses[start], _NONE)
    elif kept:
        _keep(solver, kept, glue, last_used)


@routine
def _keep(solver: Solver, size: int, glue: int, last_used: int) -> int:
    """Keep the clause whose literals have just been written at `clauses_end`."""
    clause, clauses = solver.clauses_end, solver.clauses
    clauses[clause + _SIZE], clauses[clause + _GLUE] = size, glue
    clauses[clause + _LAST_USED] = last_used
    first, second = signed(clauses[clause + _LITERALS]), signed(clauses[clause + _LITERALS + 1])
    _watch(solver, first, second, -clause if size == 2 else clause)
    _watch(solver, second, first, -clause if size == 2 else clause)
    solver.is_full |= clause + 3 * MAX_VARIABLES > _CLAUSE_WORDS
    solver.clauses_end += 0 if solver.is_full else _LITERALS + size
    return clause


@inline
def _reason(solver: Solver, variable: int) -> int:
    reason = signed(solver.reasons[variable])
    if reason >= 0:
        return reason
    literal = 2 * variable + (solver.values[2 * variable] == _FALSE)
    _write_transitivity(solver, solver.events[literal, 0], -1 - reason, solver.events[literal, 1])
    return _SCRATCH


@inline
def _bounds(solver: Solver, clause: int) -> tuple[int, int]:
    """Where a clause's literals start and stop."""
    return clause + _LITERALS, clause + _LITERALS + solver.clauses[clause + _SIZE]


@inline
def _mark(solver: Solver, variable: int, mark: int) -> None:
    solver.marks[variable] = mark
    solver.marked_variables[solver.marked] = variable
    solver.marked += 1


@inline
def _unmark_from(solver: Solver, first: int) -> None:
    for variable in solver.marked_variables[first : solver.marked]:
        solver.marks[unsigned(variable)] = 0
    solver.marked = first


@routine
def _learn(solver: Solver, conflict: int) -> None:
    """Resolve the conflict with the reasons of this level, until one literal of the level is left.

    Then go back to the highest level of the other literals, where they force that one.
    """
    learnt = solver.clauses[solver.clauses_end + _LITERALS :]
    size, unresolved, index, clause = 1, 0, solver.assigned, conflict
    while True:
        solver.clauses[clause + _LAST_USED] = solver.conflicts
        start, stop = _bounds(solver, clause)
        for literal in solver.clauses[start:stop]:
            variable = unsigned(literal >> 1)
            if not solver.marks[variable] and solver.levels[variable]:
                _mark(solver, variable, _IN_CLAUSE)
                _bump(solver, variable)
                if solver.levels[variable] == solver.level:
                    unresolved += 1
                else:
                    learnt[size] = literal
                    size += 1
                    solver.level_seen_at[solver.levels[variable]] = -solver.conflicts
        index -= 1
        while not solver.marks[unsigned(solver.trail[index] >> 1)]:
            index -= 1
        unresolved -= 1
        if not unresolved:
            break
        clause = _reason(solver, solver.trail[index] >> 1)
    learnt[0] = solver.trail[index] ^ 1

    kept = 1
    for literal in learnt[1:size]:
        if not _is_implied(solver, literal >> 1):
            learnt[kept] = literal
            kept += 1
    _unmark_from(solver, 0)
    glue, highest = 1, 0
    for place in range(1, kept):
        level = signed(solver.levels[learnt[place] >> 1])
        glue += solver.level_seen_at[level] != solver.conflicts
        solver.level_seen_at[level] = solver.conflicts
        if level > highest:
            highest, learnt[1], learnt[place] = level, learnt[place], learnt[1]
    _backtrack(solver, highest)
    _assign(solver, learnt[0], _keep(solver, kept, glue, solver.conflicts) if kept > 1 else _NONE)
    solver.bump /= _DECAY


@inline
def _is_implied(solver: Solver, variable: int) -> bool:
    """Whether a literal of the clause being learnt follows from its others, and so can go."""
    first = following = solver.marked
    while solver.reasons[variable] != _NONE:
        start, stop = _bounds(solver, _reason(solver, variable))
        for literal in solver.clauses[start:stop]:
            other = unsigned(literal >> 1)
            if not solver.marks[other] and solver.levels[other]:
                if solver.level_seen_at[solver.levels[other]] != -solver.conflicts:
                    _unmark_from(solver, first)
                    return False
                _mark(solver, other, _IMPLIED)
        if following == solver.marked:
            return True
        variable = signed(solver.marked_variables[following])
        following += 1
    _unmark_from(solver, first)
    return False


@inline
def _bump(solver: Solver, variable: int) -> None:
    solver.activities[variable] += solver.bump
    if solver.bump > 1e100:
        for each in range(solver.variables + 1):
            solver.activities[each] *= 1e-100
        solver.bump *= 1e-100
    if solver.places[variable]:
        _rise(solver, variable, solver.places[variable])


@inline
def _enqueue(solver: Solver, variable: int) -> None:
    if not solver.places[variable]:
        solver.queued += 1
        _rise(solver, variable, solver.queued)


@inline
def _rise(solver: Solver, variable: int, place: int) -> None:
    queue, activities = solver.queue, solver.activities
    while place > 1 and activities[unsigned(queue[place >> 1])] < activities[variable]:
        queue[place], solver.places[unsigned(queue[place >> 1])] = queue[place >> 1], place
        place >>= 1
    queue[place], solver.places[variable] = variable, place


@routine
def _most_active(solver: Solver) -> int:
    """The unassigned variable with most activity, as the literal that it was last; or _NONE."""
    queue, activities = solver.queue, solver.activities
    while solver.queued:
        variable = unsigned(queue[1])
        if solver.values[2 * variable] == _UNSET:
            return 2 * variable + (not solver.phases[variable])
        last, place = unsigned(queue[solver.queued]), 1
        solver.queued -= 1
        while 2 * place <= solver.queued:
            child = unsigned(2 * place)
            child += activities[unsigned(queue[child + 1])] > activities[unsigned(queue[child])]
            if activities[unsigned(queue[child])] <= activities[last]:
                break
            queue[place], solver.places[unsigned(queue[child])] = queue[child], place
            place = child
        queue[place], solver.places[last] = last, place
        solver.places[variable] = 0
    return _NONE


@routine
def _restart(solver: Solver) -> None:
    """Take back the decisions that would not be made again. The gaps follow Luby's sequence."""
    solver.restarts += 1
    term, span = solver.restarts, 1
    while term != 2 * span - 1:
        span = 1
        while 2 * span <= term:
            span *= 2
        term -= 0 if term == 2 * span - 1 else span - 1
    solver.next_restart = solver.conflicts + _RESTART_CONFLICTS * span
    level, activity = 0, solver.activities[_most_active(solver) >> 1]
    while (
        level < solver.level
        and solver.activities[solver.trail[solver.level_starts[level]] >> 1] > activity
    ):
        level += 1
    _backtrack(solver, level)


@routine
def _tidy(solver: Solver) -> None:
    """Forget the learnt clauses that have not been used lately, and close up the gaps."""
    _backtrack(solver, 0)
    solver.next_tidy = solver.conflicts + _TIDY_CONFLICTS
    solver.watches_end = 0
    for literal in range(2 * solver.variables + 2):
        room = solver.lists[literal, _LENGTH] * 3 // 2 + 2
        solver.lists[literal, _START], solver.lists[literal, _ROOM] = solver.watches_end, room
        solver.lists[literal, _LENGTH] = 0
        solver.watches_end += room
    solver.is_full |= solver.watches_end > _WATCHES
    clause, end, solver.clauses_end = _FIRST_CLAUSE, solver.clauses_end, _FIRST_CLAUSE
    while clause < end and not solver.is_full:
        size, glue, last_used = solver.clauses[clause : clause + _LITERALS]
        lifetime = _KEPT_LONG if glue <= _LITTLE_GLUE else _KEPT_BRIEFLY
        if glue <= 2 or last_used + lifetime > solver.conflicts:
            _keep_simplified(solver, clause, size, glue, last_used)
        clause += _LITERALS + size
