"""Structs for compiled code: a class declares the fields, and a NumPy record holds them."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def field(kind: DTypeLike, *shape: int) -> Any:
    return np.dtype((kind, shape))


class Record:
    """A layout, and a type for annotations. Values are NumPy records, not instances."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = [(name, kind) for name, kind in vars(cls).items() if isinstance(kind, np.dtype)]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def new(cls, **values: Any) -> Self:
        """A record with the given field values, and zeros in the other fields."""
        record = np.zeros(1, cls.dtype)[0]
        for name, value in values.items():
            record[name] = value
        return record

    @classmethod
    def copy_of(cls, record: Self) -> Self:
        copy = np.zeros(1, cls.dtype)
        copy[0] = record
        return copy[0]


def _typed_copy(context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return (types.void(target, source), generate) if target == source else None


#: In compiled code, overwrite a record with another of its kind: `copy_into(target, source)`.
copy_into: Callable[[Any, Any], None] = intrinsic(_typed_copy)
