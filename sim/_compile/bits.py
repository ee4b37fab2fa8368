"""Sets of cards or columns as bit masks."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim._compile.jit import inline

_NO_SIGN = 2**63 - 1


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
