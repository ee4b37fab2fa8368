"""Reading a file of deals or games one record at a time: JSON Lines, a JSON array or CSV."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import ijson

from sim import InputError, Position, Rules
from sim.formats.reading import is_json, read_any_format, without_repeats
from sim.parsing.text_files import column_name, open_file, read_csv, text_pieces
from sim.parsing.values import quoted, read_seed

#: The most characters that one line, or one game of a JSON array, may have.
MAX_RECORD = 1_000_000
FIELDS = ("id", "player", "rules", "seed", "position", "cards", "moves")
DEAL_FIELDS = ("seed", "position", "cards")
_MOST_DIGITS = 1000  # ijson crashes on a number that is too long for Python to convert
_LONG_NUMBER = re.compile(rf"(?<!\d)\d{{{_MOST_DIGITS}}}")
_A_MOVE = re.compile(r"draw|redeal|undo|\w{2,3}:\w+-\w+", re.IGNORECASE)
MAX_TEXT = 200  # characters in an id, a player's name or an import's name
_SPREADSHEET_DIGITS = 15  # the most that a spreadsheet keeps of a number
_SCIENTIFIC = re.compile(r"[+-]?\d*[.,]?\d*e[+-]?\d+", re.IGNORECASE)


class Record(NamedTuple):
    line: int  # where it starts, from 1; in a JSON array, its place there
    fields: dict[str, Any]  # those of FIELDS that it has
    fault: str | None = None  # why it cannot be read
    from_spreadsheet: bool = False


@contextmanager
def open_records(path: Path) -> Iterator[tuple[Iterator[Record], BinaryIO]]:
    """The records, and the file under them, whose position shows how far reading has got."""
    with open_file(path) as file:
        yield _records(file, path), file


def _records(file: BinaryIO, path: Path) -> Iterator[Record]:
    """An error from this means that nothing more of the file can be trusted."""
    try:
        rest = text_pieces(file)
        start = next(rest)
        pieces = chain([start], rest)
        if not start.strip():
            raise InputError("It is empty.")
        if not is_json(start):
            yield from _from_csv(_lines(pieces))
        elif start.lstrip().startswith("["):
            yield from _from_array(pieces)
        else:
            yield from _from_json_lines(_lines(pieces))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lines(pieces: Iterator[str]) -> Iterator[str]:
    number, unfinished = 1, ""
    for piece in chain(pieces, ["\n"]):
        *lines, unfinished = (unfinished + piece).split("\n")
        if len(lines[0] if lines else unfinished) > MAX_RECORD:  # the others are within one piece
            raise InputError(_too_long(f"Line {number:,}"))
        number += len(lines)
        yield from (f"{line}\n" for line in lines)


def _too_long(what: str) -> str:
    return f"{what} is over the limit of {MAX_RECORD:,} characters. Put one game on each line."


def _from_json_lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if line.strip() == "{":
            raise InputError(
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


def _from_array(pieces: Iterator[str]) -> Iterator[Record]:
    source = _Metered(pieces)
    try:
        for item in ijson.items(source, "item", map_type=_Object):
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


def _record(number: int, content: object) -> Record:
    if not isinstance(content, dict):
        return Record(number, {}, "It is not a JSON object.")
    named = [(column_name(key), value) for key, value in content.items() if value is not None]
    known = [(name, value) for name, value in named if _is_given(name, value)]
    fields = dict(known)
    return Record(number, fields, "It has a field twice." if len(fields) < len(known) else None)


def _is_given(name: str, value: object) -> bool:
    """Blank text is no value, except that a game may have no moves."""
    is_blank = isinstance(value, str) and not value.strip()
    return name in FIELDS and (name == "moves" or not is_blank)


def _from_csv(lines: Iterator[str]) -> Iterator[Record]:
    header, rows = read_csv(lines, FIELDS)
    if not set(header) & set(DEAL_FIELDS):
        raise InputError(
            "It is not JSON, and has no CSV header with a column called seed, position or cards."
        )
    if twice := next((name for name in FIELDS if header.count(name) > 1), None):
        raise InputError(f"It has two columns called {twice}. Keep one.")
    return (_csv_record(line, header, cells) for line, cells in rows)


def _csv_record(line: int, header: list[str], cells: list[str]) -> Record:
    pairs = zip(header, cells, strict=False)
    fields = {name: cell for name, cell in pairs if _is_given(name, cell)}
    after_moves = cells[header.index("moves") + 1 :][:1] if "moves" in header else []
    if any(cells[len(header) :]) or any(map(_A_MOVE.fullmatch, after_moves)):
        return Record(line, fields, "A value runs into the next cell. Put quotes round it.")
    return Record(line, fields, from_spreadsheet=True)


class Skipped(NamedTuple):
    """A record that could not be used."""

    id: str | None
    line: int
    move: int | None  # from 1, with undos counted
    reason: str

    def __str__(self) -> str:
        which = "" if self.id is None else f", id {quoted(self.id)}"
        move = f", move {self.move}" if self.move else ""
        return f"Skipped line {self.line}{which}{move}: {self.reason}"


def skipped(record: Record, error: InputError) -> Skipped:
    written = record.fields.get("id")
    shown = None if written is None else str(written)[:MAX_TEXT].encode(errors="replace").decode()
    return Skipped(shown, record.line, getattr(error, "number", None), str(error))


def read_label(value: object, name: str) -> str:
    """An id or a name. It stays text, so that 007 is not 7."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        raise InputError(f"{name} must be text or a number, not {quoted(value)}.")
    text = unicodedata.normalize("NFC", str(value).strip())
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"{name} must have from 1 to {MAX_TEXT} characters.")
    if "\n" in text:
        raise InputError(f"{name} has a line break in it. Is a quote left open?")
    if re.search("[\0\ud800-\udfff]", text):
        raise InputError(f"{name} has a character that cannot be read. Save the file as UTF-8.")
    return text


def read_deal(rules: Rules, record: Record, notes: list[str]) -> tuple[Position, int | None]:
    """The starting position, and its seed if one is given. Assumptions are added to `notes`."""
    fields, formats = record.fields, rules.family.formats
    if record.fault:
        raise InputError(record.fault)
    if "rules" in fields and (theirs := Rules.parse(fields["rules"])) != rules:
        raise InputError(f"Its rules are {theirs}, not {rules}.")
    seed = _seed_of(record) if "seed" in fields else None
    deals = [] if seed is None else [Position.deal(rules, seed)]
    if "cards" in fields:
        deals.append(Position.from_dict(rules, formats.read_pack(rules, fields["cards"])))
    if (given := fields.get("position")) is not None:
        read = read_any_format if isinstance(given, str) else formats.read_json
        deals.append(Position.from_dict(rules, read(rules, given, notes)))
    if not deals:
        raise InputError("It has no deal. Give it a seed, a position or cards.")
    if any(other != deals[0] for other in deals[1:]):
        named = " and ".join(name for name in DEAL_FIELDS if name in fields)
        raise InputError(
            f"Its {named} are different deals. Leave out the seed if it comes from another program."
        )
    return deals[0], seed


def _seed_of(record: Record) -> int:
    written = record.fields["seed"]
    text = str(written).lstrip("'")
    ends_in_zeros = text.isdigit() and set(text[_SPREADSHEET_DIGITS:]) == {"0"}
    if _SCIENTIFIC.fullmatch(text) or (record.from_spreadsheet and ends_in_zeros):
        raise InputError(
            f"The seed {quoted(text)} seems to have been rounded by a spreadsheet. Write every "
            "digit, grouped like 9_007_199_254_740_993 so that it stays text."
        )
    return read_seed(written if isinstance(written, bool | float | Decimal) else text)
