"""Reading numbers and flags as people type them, such as `2.5k` or `yes`."""

import re
from decimal import Decimal
from numbers import Integral

from sim._errors import InputError
from sim._parsing.arguments import quoted

MAX_SEED = 2**63 - 1
#: Anything that `read_count` takes, such as 5000, 1e6 or "2.5k".
Count = int | float | str

MAX_COUNT = 10**12
_WHOLE_NUMBER = re.compile(r"\s*[+-]?[0-9][0-9_]{0,40}(\.0)?([eE]\+?[0-9]{1,2})?\s*")
_SCALES = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "g": 9, "billion": 9}
_COUNT = re.compile(
    r"(?P<digits>[1-9]\d{0,2}(?:[,'\s]\d{3})+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d{1,3})?)\s*(?P<scale>[a-z]*)"
)
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


def read_flag(value: object, name: str) -> bool:
    flag = _FLAGS.get(str(value).strip().lower())
    if flag is None:
        raise InputError(f"{name} must be true or false, not {quoted(value)}.")
    return flag


def read_number(value: object, name: str, low: int, high: int, also: str = "") -> int:
    number = None
    if isinstance(value, str) and re.fullmatch(_WHOLE_NUMBER, value):
        number = int(Decimal(value.replace("_", "")))
    elif isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
    elif isinstance(value, float | Decimal) and _is_small_and_whole(float(value)):
        number = int(value)  # a larger float may already have lost digits
    if number is None or not low <= number <= high:
        shown = quoted(value if number is None else number)
        raise InputError(f"{name} must be a whole number from {low} to {high}{also}, not {shown}.")
    return number


def _is_small_and_whole(value: float) -> bool:
    return value.is_integer() and abs(value) < 2**53


def read_seed(value: object) -> int:
    return read_number(value, "A seed", 0, MAX_SEED)


def read_count(value: object, name: str, most: int = MAX_COUNT) -> int:
    """A count from 1 to `most`: `1_000_000`, `1e6`, `1,000,000`, `1M`, `2.5k`.

    >>> read_count("2.5k", "deals"), read_count(1e6, "deals")
    (2500, 1000000)
    """
    text = quoted(value) if isinstance(value, int) else str(value).strip().lower()
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+|\d+,\d+\s*[a-z]+", text):
        raise InputError(
            f"{name} = {text} is ambiguous, because the separator could be a decimal point or "
            "mark the thousands. Write it in full, like 1500 or 1_000_000."
        )
    match = _COUNT.fullmatch(text) if len(text) <= 40 else None
    if match and match["scale"] in _SCALES:
        count = Decimal(re.sub(r"[,'_\s]", "", match["digits"])).scaleb(_SCALES[match["scale"]])
        if 1 <= count <= most and count == int(count):
            return int(count)
    examples = ", like 5000, 1e6 or 1M" if most == MAX_COUNT else ""
    raise InputError(
        f"{name} must be a whole number from 1 to {most:,}{examples}, "
        f"not {quoted(value.strip() if isinstance(value, str) else value)}."
    )
