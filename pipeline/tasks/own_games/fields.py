"""What the fields of a record say: its names, its deal and its result."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from pipeline.tasks.own_games.records import DEAL_FIELDS, RESULT_FIELDS, Record
from sim import InputError, Position, Rules
from sim.formats.layout import Layout, read_layout
from sim.formats.reading import read_any_format, read_json_position, read_pack
from sim.parsing.values import quoted, read_seed

MAX_TEXT = 200  # characters in an id, a player's name or an import's name
_SPREADSHEET_DIGITS = 15  # the most that a spreadsheet keeps of a number
_SCIENTIFIC = re.compile(r"[+-]?\d*[.,]?\d*e[+-]?\d+", re.IGNORECASE)
_RESULTS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "won", "win", "w", "victory"), True)
_RESULTS |= {"solved": True, "gave_up": False, "gave up": False}
_RESULTS |= dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "lost", "loss", "lose", "l"), False)
_RESULTS |= dict.fromkeys(("defeat", "abandoned", "resigned", "quit"), False)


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
    if isinstance(value, bool) or not isinstance(value, (str, int, float, Decimal)):
        raise InputError(f"{name} must be text or a number, not {quoted(value)}.")
    if isinstance(value, float) and value.is_integer():  # as pandas has a column with gaps
        value = int(value)
    text = unicodedata.normalize("NFC", str(value).strip())
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"{name} must have from 1 to {MAX_TEXT} characters.")
    if "\n" in text:
        raise InputError(f"{name} has a line break in it. Is a quote left open?")
    if not text.isprintable() and re.search("[\0\ud800-\udfff]", text):
        raise InputError(f"{name} has a character that cannot be read. Save the file as UTF-8.")
    return text


def read_deal(rules: Rules, record: Record, notes: list[str]) -> int | Layout:
    """The seed, or else the position. Assumptions are added to `notes`."""
    fields = record.fields
    if record.fault:
        raise InputError(record.fault)
    if "rules" in fields and (theirs := Rules.parse(fields["rules"])) != rules:
        raise InputError(f"Its rules are {theirs}, not {rules}.")
    seed, deals = _seed_of(record) if "seed" in fields else None, []
    if "cards" in fields:
        deals.append(read_layout(rules, read_pack(rules, fields["cards"])))
    if (given := fields.get("position")) is not None:
        read = read_any_format if isinstance(given, str) else read_json_position
        deals.append(read_layout(rules, read(rules, given, notes)))
    if seed is None and not deals:
        raise InputError("It has no deal. Give it a seed, a position or cards.")
    if seed is not None and deals:
        deals.append(Position.deal(rules, seed)._layout)
    if any(other != deals[0] for other in deals[1:]):
        named = " and ".join(name for name in DEAL_FIELDS if name in fields)
        raise InputError(
            f"Its {named} are different deals. Leave out the seed if it comes from another program."
        )
    return deals[0] if seed is None else seed


def _seed_of(record: Record) -> int:
    if type(written := record.fields["seed"]) is int:
        return read_seed(written)
    text = str(written).lstrip("'")
    ends_in_zeros = text.isdigit() and set(text[_SPREADSHEET_DIGITS:]) == {"0"}
    if _SCIENTIFIC.fullmatch(text) or (record.from_spreadsheet and ends_in_zeros):
        raise InputError(
            f"The seed {quoted(text)} seems to have been rounded by a spreadsheet. Write every "
            "digit, grouped like 9_007_199_254_740_993 so that it stays text."
        )
    return read_seed(written if isinstance(written, bool | float | Decimal) else text)


def read_result(record: Record) -> bool | None:
    """Whether the file says that the game was won. A word such as "playing" says neither."""
    return _RESULTS.get(str(record.first_of(RESULT_FIELDS)).strip().lower())
