"""The result of any query as plain rows, and its values as JSON, text and CSV."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from types import SimpleNamespace
from typing import Any, TextIO

_BATCH_ROWS = 10_000
_ODD_TYPES = re.compile(r"\b(INTERVAL|BIGNUM|BIT|UHUGEINT|VARIANT|DATE|TIME|GEOMETRY)\b")


def columns_and_rows(result: Any) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    return _distinct(result.columns), _rows(_with_plain_types(result).arrow(_BATCH_ROWS))


def sql_error_message(error: Exception) -> str:
    return re.sub(r"\n+", "\n", str(error).expandtabs(2))[:1000]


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
        import duckdb

        raise duckdb.Error(str(error)) from None


def _distinct(columns: list[str]) -> list[str]:
    """Make the column names unique, so that they can be the keys of a JSON object."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    return names


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    # The writer quotes a carriage return only if it is to end its own lines with one.
    writer = csv.writer(SimpleNamespace(write=lambda row: file.write(f"{row[:-2]}\n")))
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> str:
    """A CSV cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else as_text(value)


def as_text(value: object) -> str:
    plain = value if isinstance(value, float | Decimal) else _plain(value)
    if plain is None:
        return ""
    return as_json(plain) if isinstance(plain, bool | list | dict) else str(plain)


def as_json(value: object) -> str:
    return json.dumps(_plain(value))


def _plain(value: object) -> object:
    """The nearest value that JSON can hold."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return value.hex() if isinstance(value, bytes) else str(value)
