"""Reading the files that people write, however their editor saved them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from sim._errors import InputError

MAX_BYTES = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Strings and comments match first, so that the slips after them are mended only outside those.
_TOML_SLIPS = re.compile(
    r"""
      (?P<keep> "{3}.*?"{3} | '{3}.*?'{3} | "(?:\\.|[^"\\\n])*+" | '[^'\n]*+' | \#[^\n]*+ )
    | [\u201c\u201d\u201e] (?P<double> [^\u201c\u201d\u201e"\n]*+ ) [\u201c\u201d"]
    | [\u2018\u2019] (?P<single> [^\u2018\u2019'\n]*+ ) [\u2018\u2019']
    | (?P<flag> \b(?i:true|false)\b )
    | (?P<blank> [\u00a0\u2007\u202f\u200b\ufeff] )
    """,
    re.VERBOSE | re.DOTALL,
)


def read_text(path: Path) -> str:
    """The text of a file of at most MAX_BYTES, with plain line ends and no byte-order mark."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB. Is it the right file?")
    try:
        text = _decoded(content)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    return re.sub(r"\r*\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def _decoded(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    if b"\0" in content[:2]:  # UTF-16 without its mark
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252")


def read_toml(path: Path) -> dict[str, Any]:
    """TOML, forgiving `True`, and the curly quotes and hard spaces of pasted text."""
    text = _TOML_SLIPS.sub(_mended, read_text(path))
    try:
        return tomllib.loads(text, parse_float=str)  # so that 10.000 can be seen to be ambiguous
    except (ValueError, RecursionError) as error:
        where = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(where[1]) - 1] if where else text.rstrip().split("\n")[-1]
        raise InputError(
            f"{path} is not valid TOML: {error}\n  {line.strip()[:100]}\n"
            'Give each key once, as key = value, and quote text and keys with a +: deals = "1M".'
        ) from None


def _mended(slip: re.Match[str]) -> str:
    if slip.lastgroup in ("double", "single"):
        return f'"{slip[slip.lastgroup]}"'
    if slip.lastgroup == "flag":
        return slip[0].lower()
    return " " if slip.lastgroup == "blank" else slip[0]
