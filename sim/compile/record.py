"""Structs for compiled code: a class declares the fields, and a NumPy record holds them."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def field(kind: DTypeLike, *shape: int) -> Any:
    return np.dtype((kind, shape))


class Record:
    """A layout, and a type for annotations. Values are NumPy records, not instances."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        declared = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        fields = [(n, kind) for n, kind in declared if isinstance(kind, np.dtype) and n != "dtype"]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def new(cls, **values: Any) -> Self:
        """A record with the given field values, and zeros in the other fields."""
        record = np.zeros(1, cls.dtype)[0]
        for name, value in values.items():
            record[name] = value
        return record


def copy_of(record: Any) -> Any:
    copy = np.zeros(1, record.dtype)
    copy[0] = record
    return copy[0]
