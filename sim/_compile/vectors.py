"""Operations on rows of 64 numbers, written so that they compile to vector instructions.

Numba's own loops over such short rows are several times slower. Arrays must be contiguous. Sums of
integers wrap round if they overflow, in the same way on every machine.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim._compile.record import Array

ROW_LENGTH = 64
_WIDE_ROW = ir.VectorType(ir.IntType(32), ROW_LENGTH)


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
