"""What compiled code is built from: bit masks, a heap, the random generator, and vector sums."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.compile.jit import inline
from sim.compile.record import Array

_NO_SIGN = 2**63 - 1
# Words are passed as int64 and worked on as uint64, where overflow is defined.
_word: Any = np.uint64
_GAMMA = _word(0x9E3779B97F4A7C15)
_FIRST_FACTOR = _word(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = _word(0x94D049BB133111EB)
_HALF = 32
_LOW_HALF = (1 << _HALF) - 1
ROW_LENGTH = 64
_WIDE_ROW = ir.VectorType(ir.IntType(32), ROW_LENGTH)


# Sets of cards or columns as bit masks.


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    """One machine instruction on a 64-bit word, for which Numba has no name."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, args[0])

    def typed(context: Any, word: Any) -> Any:
        return types.int64(types.int64), generate

    return intrinsic(typed)


#: The least member of a set that is not empty.
lowest = _instruction(lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))
#: How many members a set has.
count = _instruction(lambda builder, word: builder.ctpop(word))


@inline
def signed(number: int) -> int:
    """Convert any integer to int64.

    Numba adds two unsigned bytes as uint64, and makes a float of a uint64 mixed with an int64.
    """
    return number


@inline
def unsigned(index: int) -> int:
    """Mark an index as not negative, which saves Numba's test for that each time it is used."""
    return index & _NO_SIGN


@inline
def only(member: int) -> int:
    return 1 << member


@inline
def has(members: int, member: int) -> bool:
    return members >> member & 1 != 0


@inline
def without_lowest(members: int) -> int:
    return members & (members - 1)


# A priority queue of integers, greatest first, in an array whose slot 0 holds its size.


@inline
def heap_push(heap: Array, entry: int) -> None:
    heap[0] += 1
    slot = heap[0]
    while slot > 1 and heap[slot >> 1] < entry:
        heap[slot] = heap[slot >> 1]
        slot >>= 1
    heap[slot] = entry


@inline
def heap_pop(heap: Array) -> int:
    greatest, last = heap[1], heap[heap[0]]
    heap[0] -= 1
    slot = 1
    while 2 * slot <= heap[0]:
        child = 2 * slot
        child += heap[child + 1] > heap[child]  # the slot past the end still holds `last`
        if heap[child] <= last:
            break
        heap[slot] = heap[child]
        slot = child
    heap[slot] = last
    return greatest


# The random generator: SplitMix64, as docs/rules.md specifies it. Deals depend on every bit.


@inline
def mix(number: int) -> int:
    """Scramble a word; no two words give the same result."""
    word = _word(number)
    word = (word ^ word >> _word(30)) * _FIRST_FACTOR
    word = (word ^ word >> _word(27)) * _SECOND_FACTOR
    return signed(word ^ word >> _word(31))


@inline
def advance(state: int) -> int:
    return signed(_word(state) + _GAMMA)


@inline
def random_below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and a number from 0 to `bound - 1` with no bias (Lemire's method)."""
    while True:
        state = advance(state)
        product = (mix(state) >> _HALF & _LOW_HALF) * bound
        remainder = product & _LOW_HALF
        if remainder >= bound or remainder >= (1 << _HALF) % bound:
            return state, product >> _HALF


# Operations on rows of 64 numbers, written so that they compile to vector instructions.
#
# Numba's own loops over such short rows are several times slower. Arrays must be contiguous. Sums
# of integers wrap round if they overflow, in the same way on every machine.


def _rows(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """A pointer to an array's first row."""
    row = ir.VectorType(context.get_data_type(kind.dtype), ROW_LENGTH)
    return builder.bitcast(context.make_array(kind)(context, builder, array).data, row.as_pointer())


def _row_adder(into_matrix: bool) -> Callable[[Array, Array, Array, int], None]:
    def typed(context: Any, row: Any, matrix: Any, chosen: Any, length: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            add = builder.fadd if isinstance(row.dtype, types.Float) else builder.add
            single = _rows(context, builder, row, args[0])
            first = _rows(context, builder, matrix, args[1])
            numbers = context.make_array(chosen)(context, builder, args[2]).data
            held = cgutils.alloca_once_value(builder, builder.load(single, align=2))
            with cgutils.for_range(builder, args[3]) as loop:
                number = builder.load(builder.gep(numbers, [loop.index]))
                other = builder.gep(first, [builder.zext(number, cgutils.intp_t)])
                total = add(builder.load(held), builder.load(other, align=2))
                builder.store(total, other if into_matrix else held, align=2)
            builder.store(builder.load(held), single, align=2)
            return context.get_dummy_value()

        return types.void(row, matrix, chosen, types.int64), generate

    return intrinsic(typed)


def _typed_dot(context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = (
            builder.sext(builder.load(_rows(context, builder, kind, row), align=2), _WIDE_ROW)
            for kind, row in zip(signature.args, args, strict=True)
        )
        add_up = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(ir.IntType(32), [_WIDE_ROW]),
            f"llvm.vector.reduce.add.v{ROW_LENGTH}i32",
        )
        return builder.sext(builder.call(add_up, [builder.mul(left, right)]), ir.IntType(64))

    return types.int64(first, second), generate


#: `add_rows(row, matrix, chosen, length)` adds to `row` each row of `matrix[chosen[:length]]`.
add_rows = _row_adder(into_matrix=False)
#: `add_to_rows`, with the same arguments, adds `row` to each of those.
add_to_rows = _row_adder(into_matrix=True)
#: The dot product of two rows of 16-bit integers.
dot: Callable[[Array, Array], int] = intrinsic(_typed_dot)


def _typed_copy(context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return (types.void(target, source), generate) if target == source else None


#: In compiled code, overwrite a record with another of its kind: `copy_into(target, source)`.
copy_into: Callable[[Any, Any], None] = intrinsic(_typed_copy)


def _typed_word(context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(array)(context, builder, args[0]).data
        words = builder.bitcast(first, ir.IntType(64).as_pointer())
        return builder.load(builder.gep(words, [args[1]]), align=1)

    return types.int64(array, types.int64), generate


#: `word_of(array, n)` reads the bytes from 8n to 8n + 7 of an array as one number.
word_of: Callable[[Array, int], int] = intrinsic(_typed_word)
