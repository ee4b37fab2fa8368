"""Counts as people write them: `1_000_000`, `1e6`, `1,000,000`, `1M`, `2.5k`."""

import re
from decimal import Decimal

from sim import InputError
from sim._errors import quoted

MAX_COUNT = 10**12

_SCALES = {"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "g": 9, "billion": 9}
_COUNT = re.compile(
    r"(?P<digits>[1-9]\d{0,2}(?:[,'\s]\d{3})+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d{1,3})?)\s*(?P<scale>[a-z]*)"
)


def read_count(value: object, name: str) -> int:
    """A count from 1 to MAX_COUNT.

    >>> read_count("2.5k", "deals"), read_count(1e6, "deals")
    (2500, 1000000)
    """
    text = quoted(value) if isinstance(value, int) else str(value).strip().lower()
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+|\d+,\d+\s*[a-z]+", text):
        raise InputError(
            f"{name} = {text} is ambiguous, as the mark may be a decimal point or group "
            "thousands. Write it in full, like 1500 or 1_000_000."
        )
    match = _COUNT.fullmatch(text) if len(text) <= 40 else None
    if match and match["scale"] in _SCALES:
        count = Decimal(re.sub(r"[,'_\s]", "", match["digits"])).scaleb(_SCALES[match["scale"]])
        if 1 <= count <= MAX_COUNT and count == int(count):
            return int(count)
    raise InputError(
        f"{name} must be a whole number from 1 to {MAX_COUNT:,}, like 5000, 1e6 or 1M, "
        f"not {quoted(value)}."
    )
