"""Reading the result of any query as plain rows."""

import re
from collections.abc import Iterator
from typing import Any

import duckdb

_BATCH_ROWS = 10_000
_ODD_TYPES = re.compile(r"\b(INTERVAL|BIGNUM|BIT|UHUGEINT|VARIANT|DATE|TIME|GEOMETRY)\b")


def columns_and_rows(result: Any) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    return _distinct(result.columns), _rows(_with_plain_types(result).arrow(_BATCH_ROWS))


def sql_error_message(error: duckdb.Error) -> str:
    return re.sub(r"\n+", "\n", str(error))[:1000]


def _with_plain_types(result: Any) -> Any:
    """Cast to text the types that Arrow would return as raw numbers or bytes."""
    odd = [bool(_ODD_TYPES.search(str(kind))) for kind in result.types]
    cast = (f"#{n}::varchar" if is_odd else f"#{n}" for n, is_odd in enumerate(odd, 1))
    return result.project(", ".join(cast)) if any(odd) else result


def _rows(batches: Any) -> Iterator[tuple[Any, ...]]:
    try:
        for batch in batches:
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except (OSError, OverflowError, ValueError) as error:  # Arrow's forms of a mid-query error
        raise duckdb.Error(str(error)) from None


def _distinct(columns: list[str]) -> list[str]:
    """Make the column names unique, so that they can be the keys of a JSON object."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names
