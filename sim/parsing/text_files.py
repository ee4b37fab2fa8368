"""Reading the files that people write: as text, as CSV and as TOML."""

import csv
import io
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import webencodings

from sim.errors import InputError
from sim.parsing.values import quoted, require_type

MAX_BYTES = 1_000_000

_CHUNK_BYTES = 1 << 16
_TITLE_ROWS = 50  # the most that may come before a CSV file's header
_named_encoding = ContextVar("encoding", default="utf-8")
_NAME_IT = "name its encoding, as in --encoding windows-1252"
_MAX_DOTS = 20
_LONG_KEY = re.compile(rf"\.(?:[\w \t-]*+\.){{{_MAX_DOTS}}}")
# Strings and comments match first, so that the other patterns fix mistakes only outside them.
_TOML_MISTAKES = re.compile(
    r"""
      (?P<keep> "{3}.*?"{3} | '{3}.*?'{3} | "(?:\\.|[^"\\\n])*+" | '[^'\n]*+' | \#[^\n]*+ )
    | [\u201c\u201d\u201e] (?P<double> [^\u201c\u201d\u201e"\n]*+ ) [\u201c\u201d"]
    | [\u2018\u2019] (?P<single> [^\u2018\u2019'\n]*+ ) [\u2018\u2019']
    | (?P<flag> \b(?i:true|false)\b )
    | (?P<blank> [\u00a0\u2007\u202f\u200b] )
    """,
    re.VERBOSE | re.DOTALL,
)


@contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """In this block, a file with no byte-order mark has this encoding. None changes nothing."""
    require_type(encoding, str | None, "encoding", 'a name, such as "windows-1252"')
    if encoding is not None and not webencodings.lookup(encoding):
        raise InputError(
            f"{quoted(encoding)} is not an encoding. Give a name such as windows-1252, "
            "iso-8859-2, shift_jis or utf-16le."
        )
    token = _named_encoding.set(encoding or _named_encoding.get())
    try:
        yield
    finally:
        _named_encoding.reset(token)


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def text_pieces(file: BinaryIO, or_else: str = _NAME_IT) -> Iterator[str]:
    """A file's text with plain line ends. Only here are a user's bytes decoded."""
    chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        pieces, _ = webencodings.iter_decode(chunks, _named_encoding.get(), "strict")
        for piece in pieces:
            if "\0" in piece:  # as in a picture, or in UTF-16 that has no mark
                raise UnicodeError
            yield line_ends.decode(without_marks(piece))
    except UnicodeError:
        raise InputError(
            f"It is not text in {_named_encoding.get().upper()}. Save it as plain text in UTF-8, "
            f"or {or_else}."
        ) from None
    yield line_ends.decode("", final=True)


def without_marks(text: str) -> str:
    """Without the marks of a file's start and end, which joined files have in the middle too."""
    return text.replace("\ufeff", "").replace("\x1a", "")


def read_text(path: Path) -> str:
    with open_file(path) as file:
        return decode_text(file.read(MAX_BYTES + 1), str(path))


def decode_text(content: bytes, name: str, or_else: str = _NAME_IT) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of 1 MB. Is it the right file?")
    try:
        return "".join(text_pieces(io.BytesIO(content), or_else))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_csv(
    lines: Iterator[str], names: Collection[str]
) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header in lower case, and each later row that has content, with the number of its line.

    The header and the delimiter are those that give the most of these `names`.
    """
    first_lines = list(islice(lines, _TITLE_ROWS))
    readings = (
        (number, delimiter, list(map(column_name, cells)))
        for number, line in enumerate(first_lines, 1)
        for delimiter in ",;\t|"
        for cells in csv.reader([line[:10_000]], delimiter=delimiter)
    )
    before, delimiter, header = max(
        readings, key=lambda reading: len({*reading[2]} & {*names}), default=(0, ",", [])
    )

    def rows() -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
        start, size = before + 1, 0

        def metered(line: str) -> str:
            nonlocal size
            if (size := size + len(line)) > MAX_BYTES:
                raise csv.Error(f"its row is over the limit of {MAX_BYTES:,} characters")
            return line

        rest = map(metered, chain(first_lines[before:], lines))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                is_header = header[:1] == [*map(column_name, cells[:1])]
                if any(cells) and not (is_header and header == [*map(column_name, cells)]):
                    yield start, cells
                start, size = before + reader.line_num + 1, 0
        except csv.Error as error:
            raise InputError(f"Line {start:,} cannot be read: {error}. Check its quotes.") from None

    return header, rows()


def column_name(heading: str) -> str:
    return heading.strip("\"' \t\u00a0\u200b").lower().replace(" ", "_").replace("-", "_")


def read_toml(path: Path) -> dict[str, Any]:
    """Read TOML, also accepting `True` and the curly quotes and no-break spaces of pasted text."""
    text = _TOML_MISTAKES.sub(_corrected, read_text(path))
    # Python's parser takes time that grows with the square of a dotted key's length.
    if _LONG_KEY.search(_TOML_MISTAKES.sub(lambda found: "x" if found["keep"] else found[0], text)):
        raise InputError(f"{path} has a key with over {_MAX_DOTS} dots. Is it the right file?")
    try:
        return tomllib.loads(text, parse_float=str)  # so that 10.000 can be seen to be ambiguous
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else text.rstrip().split("\n")[-1]
        raise InputError(
            f"{path} is not valid TOML: {error}\n  {line.strip()[:100]}\n"
            'Give each key once, as key = value, and quote text and keys with a +: deals = "1M".'
        ) from None


def _corrected(found: re.Match[str]) -> str:
    if found.lastgroup in ("double", "single"):
        return f'"{found[found.lastgroup]}"'
    if found.lastgroup == "flag":
        return found[0].lower()
    return " " if found.lastgroup == "blank" else found[0]
