"""Reading a file of deals or games one record at a time: JSON Lines, JSON, CSV or Parquet."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import lru_cache
from itertools import chain, pairwise
from math import isnan
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import ijson
import pyarrow.parquet as pq

from pipeline.store.parquet import UNREADABLE
from sim import InputError
from sim.formats.reading import is_json, without_repeats
from sim.parsing.text_files import column_name, open_file, read_csv, text_pieces

#: The most characters that one line, or one game of a JSON array, may have.
MAX_RECORD = 1_000_000
DEAL_FIELDS = ("seed", "position", "cards")
RESULT_FIELDS = ("won", "win", "is_won", "result", "outcome", "status")
#: In a file with one row for each move: which game a row is of, and what puts the rows in order.
GAME_FIELDS = ("game_id", "gameid", "id")
NUMBER_FIELDS = ("move_number", "movenumber", "move_no", "move_num", "move_index", "ply", "step")
EVENT_FIELDS = ("event", "event_type", "type", "action")
SEQUENCE_FIELDS = ("seq", "sequence")
TIME_FIELDS = (*SEQUENCE_FIELDS, "timestamp", "time", "ts", "created_at", "played_at")
_GAME_PARTS = ("player", "rules", "moves", "move", *DEAL_FIELDS)
FIELDS = frozenset(
    _GAME_PARTS + RESULT_FIELDS + GAME_FIELDS + NUMBER_FIELDS + TIME_FIELDS + EVENT_FIELDS
)
_NULLS = ("NULL", "\\N")  # as databases write an empty cell
_NOT_A_GAME = re.compile(
    r"((grand|sub)\W?)?totals?:?|sum|count|average|mean|median|min|max|[-+]+|\(\d+ rows?\)",
    re.IGNORECASE,
)
_MOST_DIGITS = 1000  # ijson crashes on a number that is too long for Python to convert
_LONG_NUMBER = re.compile(rf"(?<!\d)\d{{{_MOST_DIGITS}}}")
_A_MOVE = re.compile(r"draw|redeal|undo|\w{2,3}:\w+-\w+", re.IGNORECASE)


class Record(NamedTuple):
    line: int  # where it starts, from 1; in a JSON array or Parquet, its place there
    fields: dict[str, Any]  # those of FIELDS that it has
    fault: str | None = None  # why it cannot be read
    from_spreadsheet: bool = False

    def first_of(self, names: Iterable[str]) -> Any:
        return self.fields.get(next(filter(self.fields.__contains__, names), ""))


@contextmanager
def open_records(path: Path) -> Iterator[tuple[Iterator[Record], BinaryIO]]:
    """The records, and the file under them, whose position shows how far reading has got."""
    with open_file(path) as file:
        yield _records(file, path), file


def _records(file: Any, path: Path) -> Iterator[Record]:
    """An error from this means that nothing more of the file can be trusted."""
    try:
        if file.peek(4).startswith(b"PAR1"):
            yield from _from_parquet(file)
            return
        rest = text_pieces(file)
        start = next(rest)
        pieces = chain([start], rest)
        if not start.strip():
            raise InputError("It is empty.")
        if not is_json(start):
            yield from _from_csv(_lines(pieces))
        elif start.lstrip().startswith("["):
            yield from _from_array(pieces, "item")
        elif place := _list_of_games(start):
            yield from _from_array(pieces, place)
        else:
            yield from _from_json_lines(_lines(pieces))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lines(pieces: Iterator[str]) -> Iterator[str]:
    number, unfinished = 1, ""
    for piece in pieces:
        *lines, unfinished = (unfinished + piece).split("\n")
        if len(lines[0] if lines else unfinished) > MAX_RECORD:  # the others are within one piece
            raise InputError(_too_long(f"Line {number:,}"))
        number += len(lines)
        yield from (f"{line}\n" for line in lines)
    if unfinished:
        yield unfinished


def _too_long(what: str) -> str:
    return f"{what} is over the limit of {MAX_RECORD:,} characters. Put one game on each line."


def _from_json_lines(lines: Iterator[str]) -> Iterator[Record]:
    decode = json.JSONDecoder(object_pairs_hook=without_repeats, parse_float=Decimal).decode
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if line.strip() == "{":
            raise InputError(
                f"The game that starts on line {number:,} runs over several lines. Put one game on "
                "each line, or put them all in a JSON array."
            )
        try:
            yield _record(number, decode(line))
        except InputError as error:
            yield Record(number, {}, str(error))
        except (ValueError, RecursionError) as error:
            reason = re.sub("( starting)? at$", "", str(getattr(error, "msg", error)))
            yield Record(number, {}, f"It is not valid JSON: {reason}.")


class _Metered:
    """A text file as UTF-8, which refuses to be read too far without a record being finished."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._tail, self.records, self.since_record = filter(None, pieces), "", 0, 0

    def read(self, size: int) -> bytes:
        if self.since_record > MAX_RECORD:
            raise InputError(_too_long(f"Game {self.records + 1:,} of the array"))
        self.since_record += len(chunk := next(self._pieces, "") if size else "")
        if _LONG_NUMBER.search(self._tail + chunk):
            raise InputError(f"A number after game {self.records:,} has too many digits.")
        self._tail = (self._tail + chunk)[-_MOST_DIGITS:]
        return chunk.encode()


class _Object(dict[str, Any]):
    """A JSON object that keeps a repeated key, with a space added, for later checks to refuse.

    ijson would swallow an exception that was raised here.
    """

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(f"{key} " if key in self else key, value)


def _list_of_games(start: str) -> str | None:
    """If the text starts an object that holds a list of games, ijson's path to those."""
    places: list[str] = []
    with suppress(ijson.JSONError, InputError):
        for place, event, key in ijson.parse(_Metered(iter([start]))):
            if not place and (event == "end_map" or key in ("moves", "move", *DEAL_FIELDS)):
                return places[0] if places and event == "end_map" else None
            places += [place] * _is_in_a_game(place, event, key)
    return places[0] if places else None


def _is_in_a_game(place: str, event: str, key: Any) -> bool:
    return event == "map_key" and place.endswith(".item") and column_name(key) in _GAME_PARTS[2:]


def _with_one_list(events: Iterator[Any], ours: str) -> Iterator[Any]:
    for event in events:
        if _is_in_a_game(*event) and not event[0].startswith(ours):
            raise InputError("It has more than one list of games. Put them all in one.")
        if event[0].endswith(".item.player") and not event[0].startswith(ours):
            raise InputError("Its games are grouped by player. Give each game its own player.")
        yield event


def _from_array(pieces: Iterator[str], place: str) -> Iterator[Record]:
    source = _Metered(pieces)
    events = source if place == "item" else _with_one_list(ijson.parse(source), place)
    try:
        for item in ijson.items(events, place, map_type=_Object):
            repr(item)  # which fails here, and not later, if it is nested too deeply
            source.records, source.since_record = source.records + 1, 0
            yield _record(source.records, item)
    except RecursionError:
        raise InputError(f"Game {source.records + 1:,} is nested too deeply.") from None
    except ijson.JSONError as error:
        raise InputError(
            f"It is not valid JSON after game {source.records:,} ({str(error).splitlines()[0]}). "
            "Check the quotes, commas and brackets there."
        ) from None


def _from_parquet(file: BinaryIO) -> Iterator[Record]:
    try:
        table = pq.ParquetFile(file, pre_buffer=False, buffer_size=MAX_RECORD)
        wanted = [name for name in table.schema_arrow.names if column_name(name) in FIELDS]
        batches = table.iter_batches(1000, columns=wanted, use_threads=False)
        for number, row in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            yield _record(number, row)
    except UNREADABLE as error:
        raise InputError(f"It cannot be read as Parquet: {error}. Export it again.") from None


_field_name = lru_cache(1000)(column_name)


def _record(number: int, content: object) -> Record:
    if not isinstance(content, dict):
        return Record(number, {}, "It is not a JSON object.")
    named = zip(map(_field_name, content), content.values(), strict=True)
    known = [(name, value) for name, value in named if _is_given(name, value)]
    fields = dict(known)
    return Record(number, fields, "It has a field twice." if len(fields) < len(known) else None)


def _is_given(name: str, value: object) -> bool:
    """Blank text is no value, except that a game may have no moves. Nor is a status code."""
    is_blank = isinstance(value, str) and (not value or value.isspace())
    if (name == "status" and not any(map(str.isalpha, str(value)))) or (
        isinstance(value, float) and isnan(value)
    ):
        return False
    return name in FIELDS and value is not None and (name == "moves" or not is_blank)


def _from_csv(lines: Iterator[str]) -> Iterator[Record]:
    last_line = [""]

    def noted(line: str) -> str:
        last_line[0] = line
        return line

    header, rows = read_csv(map(noted, lines), FIELDS)
    if not set(header) & set(DEAL_FIELDS):
        raise InputError(
            "It is not JSON Lines, JSON or Parquet, and has no CSV header with a column called "
            "seed, position or cards."
        )
    if twice := next((name for name in header if name in FIELDS and header.count(name) > 1), None):
        raise InputError(f"It has two columns called {twice}. Keep one.")
    are_full = True
    for row, following in pairwise(chain(rows, [None])):
        line, cells = row or (0, [])
        record, is_full = _csv_record(line, header, cells), len(cells) >= len(header)
        fields, is_ended = record.fields, bool(following) or last_line[0].endswith("\n")
        has_moves = not re.fullmatch(r"[\d.,]*", fields.get("move") or fields.get("moves", ""))
        if not has_moves and _NOT_A_GAME.fullmatch(fields.get("id") or next(filter(None, cells))):
            continue
        if are_full and not (is_full or is_ended):
            record = record._replace(fault="The file ends in the middle of this row.")
        # An empty cell in the last row may also be from totals, or from a file that was cut off.
        is_a_game = is_ended and (following or not fields.get("player", "0").isdecimal())
        if not is_a_game and fields.get("moves") == "":
            del fields["moves"]
        are_full &= is_full
        yield record


def _csv_record(line: int, header: list[str], cells: list[str]) -> Record:
    pairs = zip(header, ("" if cell in _NULLS else cell for cell in cells), strict=False)
    fields = {name: cell for name, cell in pairs if _is_given(name, cell)}
    after_moves = cells[header.index("moves") + 1 :][:1] if "moves" in header else []
    if any(cells[len(header) :]) or any(map(_A_MOVE.fullmatch, after_moves)):
        return Record(line, fields, "A value runs into the next cell. Put quotes round it.")
    return Record(line, fields, from_spreadsheet=True)
