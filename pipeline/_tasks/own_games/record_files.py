"""Reading a file of deals or games one record at a time: JSON Lines, a JSON array or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import ijson

from sim import InputError
from sim._formats import without_repeats
from sim._parsing import encoding_of

#: The most characters that one line, or one game of a JSON array, may have.
MAX_RECORD = 1_000_000
FIELDS = ("id", "player", "rules", "seed", "position", "cards", "moves")
DEAL_FIELDS = ("seed", "position", "cards")
_SAMPLE_BYTES = 1 << 16
_MOST_DIGITS = 1000  # ijson crashes on a number that is too long for Python to convert
_LONG_NUMBER = re.compile(rf"(?<!\d)\d{{{_MOST_DIGITS}}}")
_A_MOVE = re.compile(r"draw|redeal|undo|\w{2,3}:\w+-\w+", re.IGNORECASE)
_TITLE_ROWS = 50  # the most that may come before a CSV file's header


class Record(NamedTuple):
    line: int  # where it starts, from 1; in a JSON array, its place there
    fields: dict[str, Any]  # those of FIELDS that it has
    fault: str | None = None  # why it cannot be read
    from_spreadsheet: bool = False


@contextmanager
def open_records(path: Path) -> Iterator[tuple[Iterator[Record], io.BufferedReader]]:
    """The records, and the file under them, whose position shows how far reading has got."""
    try:
        raw = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    with raw:
        sample = raw.read(_SAMPLE_BYTES)
        raw.seek(0)
        encoding = encoding_of(_whole_characters(sample), str(path))
        text = io.TextIOWrapper(raw, encoding, errors="surrogateescape")
        try:
            yield _records(text), raw
        except UnicodeError as error:
            raise InputError(f"{path} is not all in one encoding: {error}") from None
        except _FileError as error:
            raise InputError(f"{path}: {error}") from None


class _FileError(Exception):
    """A fault after which nothing more of the file can be trusted."""


def _whole_characters(sample: bytes) -> bytes:
    """Cut a sample after four plain bytes, so that it ends no character halfway."""
    ends = range(len(sample), 4, -4) if len(sample) == _SAMPLE_BYTES else ()
    return next((sample[:end] for end in ends if sample[end - 4 : end].isascii()), sample)


def _records(text: TextIO) -> Iterator[Record]:
    start = text.read(_SAMPLE_BYTES).lstrip("\ufeff \t\r\n")
    text.seek(0)
    if not start:
        raise _FileError("It is empty.")
    if re.match(r"\[\s*[{\]]", start):
        return _from_array(text)
    return _from_json_lines(_lines(text)) if start.startswith("{") else _from_csv(_lines(text))


def _lines(text: TextIO) -> Iterator[str]:
    number = 0
    while line := text.readline(MAX_RECORD + 1):
        number += 1
        if len(line) > MAX_RECORD:
            raise _FileError(_too_long(f"Line {number:,}"))
        yield line.lstrip("\ufeff").replace("\x1a", "")


def _too_long(what: str) -> str:
    return f"{what} is over the limit of {MAX_RECORD:,} characters. Put one game on each line."


def _from_json_lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if line.strip() == "{":
            raise _FileError(
                f"The game that starts on line {number:,} runs over several lines. Put one game on "
                "each line, or put them all in a JSON array."
            )
        try:
            yield _record(
                number, json.loads(line, object_pairs_hook=without_repeats, parse_float=Decimal)
            )
        except InputError as error:
            yield Record(number, {}, str(error))
        except (ValueError, RecursionError) as error:
            yield Record(number, {}, f"It is not valid JSON: {getattr(error, 'msg', error)}.")


class _Metered:
    """A text file as UTF-8, which refuses to be read too far without a record being finished."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._tail, self.records, self.since_record = text, "", 0, 0

    def read(self, size: int) -> bytes:
        if self.since_record > MAX_RECORD:
            raise _FileError(_too_long(f"Game {self.records + 1:,} of the array"))
        self.since_record += len(chunk := self._text.read(size))
        if _LONG_NUMBER.search(self._tail + chunk):
            raise _FileError(f"A number after game {self.records:,} has too many digits.")
        self._tail = (self._tail + chunk)[-_MOST_DIGITS:]
        return chunk.replace("\ufeff", "").encode()


class _Object(dict[str, Any]):
    """A JSON object that keeps a repeated key, with a space added, for later checks to refuse.

    ijson would swallow an exception that was raised here.
    """

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(f"{key} " if key in self else key, value)


def _from_array(text: TextIO) -> Iterator[Record]:
    source = _Metered(text)
    try:
        for item in ijson.items(source, "item", map_type=_Object):
            repr(item)  # which fails here, and not later, if it is nested too deeply
            source.records, source.since_record = source.records + 1, 0
            yield _record(source.records, item)
    except RecursionError:
        raise _FileError(f"Game {source.records + 1:,} is nested too deeply.") from None
    except ijson.JSONError as error:
        raise _FileError(
            f"It is not valid JSON after game {source.records:,} ({str(error).splitlines()[0]}). "
            "Check the quotes, commas and brackets there."
        ) from None


def _record(number: int, content: object) -> Record:
    if not isinstance(content, dict):
        return Record(number, {}, "It is not a JSON object.")
    named = [(_field_name(key), value) for key, value in content.items() if value is not None]
    known = [(name, value) for name, value in named if _is_given(name, value)]
    fields = dict(known)
    return Record(number, fields, "It has a field twice." if len(fields) < len(known) else None)


def _is_given(name: str, value: object) -> bool:
    """Blank text is no value, except that a game may have no moves."""
    is_blank = isinstance(value, str) and not value.strip()
    return name in FIELDS and (name == "moves" or not is_blank)


def _field_name(heading: str) -> str:
    return heading.strip("\"' \t\u00a0\u200b\ufeff").lower()


def _from_csv(lines: Iterator[str]) -> Iterator[Record]:
    first_lines = list(islice(lines, _TITLE_ROWS))
    before, delimiter, header = _find_header(first_lines)
    if twice := next((name for name in FIELDS if header.count(name) > 1), None):
        raise _FileError(f"It has two columns called {twice}. Keep one.")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    rows = csv.reader(
        chain(first_lines[before:], lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    start = before + 1
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells) and list(map(_field_name, cells)) != header:
                yield _csv_record(start, header, cells)
            start = before + rows.line_num + 1
    except csv.Error as error:
        raise _FileError(f"Line {start:,} cannot be read: {error}. Check its quotes.") from None


def _csv_record(line: int, header: list[str], cells: list[str]) -> Record:
    pairs = zip(header, cells, strict=False)
    fields = {name: cell for name, cell in pairs if _is_given(name, cell)}
    after_moves = cells[header.index("moves") + 1 :][:1] if "moves" in header else []
    if any(cells[len(header) :]) or any(map(_A_MOVE.fullmatch, after_moves)):
        return Record(line, fields, "A value runs into the next cell. Put quotes round it.")
    return Record(line, fields, from_spreadsheet=True)


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. It is the row that names most fields."""
    rows = [
        (number, delimiter, list(map(_field_name, cells)))
        for number, line in enumerate(lines, 1)
        for delimiter in ",;\t|"
        for cells in csv.reader([line[:10_000]], delimiter=delimiter)
    ]
    if headers := [row for row in rows if set(row[2]) & set(DEAL_FIELDS)]:
        return max(headers, key=lambda row: len(set(row[2]) & set(FIELDS)))
    raise _FileError(
        "It is not JSON, and has no CSV header with a column called seed, position or cards."
    )
