"""Reading the files that people write, however their editor saved them."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sim._errors import InputError

MAX_BYTES = 1_000_000

_MAX_DOTS = 20
_LONG_KEY = re.compile(rf"\.(?:[\w \t-]*+\.){{{_MAX_DOTS}}}")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# Strings and comments match first, so that the other patterns fix mistakes only outside them.
_TOML_MISTAKES = re.compile(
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
    return decode_text(content, str(path))


def decode_text(content: bytes, name: str) -> str:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of 1 MB. Is it the right file?")
    text = content.decode(encoding_of(content, name))
    return re.sub(r"\r*\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))


def encoding_of(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes  # here, to keep `thieves --help` quick

    decoded = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{name} is not a text file. Save it as plain text, in UTF-8.")
    return decoded.encoding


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
