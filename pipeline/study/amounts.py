"""Reading lengths of time, sizes, shares and dates as people type them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from math import inf

from pipeline.store.shards import EVERY_GAME
from sim import InputError
from sim.parsing.values import quoted

_NUMBER = r"(\d{1,15}(?:\.\d{1,9})?|\.\d{1,9})"
_SECONDS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
    **dict.fromkeys(("w", "week", "weeks"), 604_800),
}
_LEAST_POINTS, _MOST_POINTS = Decimal("0.001"), 50
_LAST_YEAR = 9000  # which leaves room for a calendar
_MAX_SECONDS = 100 * 365 * 86_400


def read_seconds(value: object, name: str) -> float:
    """Text needs its unit. A number is taken as seconds.

    >>> read_seconds("1h30m", "--for"), read_seconds("2 Days", "--for")
    (5400.0, 172800.0)
    """
    seconds = value.total_seconds() if isinstance(value, timedelta) else value
    if isinstance(seconds, int | float) and not isinstance(seconds, bool) and seconds >= 0:
        return min(seconds, _MAX_SECONDS)
    text, part = str(value).strip().lower()[:100], rf"{_NUMBER}\s*([a-z]+)\s*"
    parts = re.findall(part, text) if re.fullmatch(f"(?:{part})+", text) else []
    if text == "0":
        return 0.0
    if not parts or any(unit not in _SECONDS for _, unit in parts):
        raise InputError(
            f"{name} needs a time and its unit, like 90s, 45m, 6h or 30d, not {quoted(value)}."
        )
    return min(sum(float(number) * _SECONDS[unit] for number, unit in parts), _MAX_SECONDS)


def read_bytes(value: object, name: str) -> int:
    """Text needs its unit. A number is taken as bytes.

    >>> read_bytes("1.5 GB", "--max-size"), read_bytes("2MiB", "--max-size")
    (1500000000, 2097152)
    """
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < inf:
        return int(value)
    match = re.fullmatch(rf"{_NUMBER}\s*(?:([kmgt])(i?)b?|b|bytes)|0", str(value).strip().lower())
    if not match:
        raise InputError(
            f"{name} needs a size and its unit, like 500MB or 20GB, not {quoted(value)}."
        )
    power = " kmgt".index(match[2] or " ")
    return int(Decimal(match[1] or 0) * (1024 if match[3] else 1000) ** power)


def read_thousandths(value: object, name: str) -> int:
    """
    >>> [read_thousandths(share, "keep_moves") for share in ("2.5%", 0.1, True, 0)]
    [25, 100, 1000, 0]
    """
    text = str(value).strip().lower()
    text = {"true": "1", "all": "1", "false": "0", "none": "0"}.get(text, text)
    if match := re.fullmatch(rf"{_NUMBER}\s*(%?)", text):
        thousandths = Decimal(match[1]) * (10 if match[2] else EVERY_GAME)
        if thousandths <= EVERY_GAME and thousandths == int(thousandths):
            return int(thousandths)
    raise InputError(
        f'{name} must be a share in steps of 0.1%, like "5%" or 0.05, not {quoted(value)}.'
    )


def read_margin(value: object, name: str) -> float:
    """Read percentage points, and return them as a share.

    >>> read_margin("0.1", "until"), read_margin("± 2 points", "until"), read_margin("5%", "until")
    (0.001, 0.02, 0.05)
    """
    match = re.fullmatch(rf"(?:±|\+/?-)?\s*{_NUMBER}\s*(?:%|points?)?", str(value).strip().lower())
    if not match or not _LEAST_POINTS <= Decimal(match[1]) <= _MOST_POINTS:
        raise InputError(
            f"{name} needs a number of percentage points, from {_LEAST_POINTS} to {_MOST_POINTS}, "
            f"not {quoted(value)}. For example, 0.1 stops at a win rate such as 18.2% ± 0.1."
        )
    return float(Decimal(match[1]) / 100)


def read_importance(value: object) -> float:
    if not re.fullmatch(_NUMBER, str(value).strip()) or not 0.001 <= float(str(value)) <= 1000:
        raise InputError(f"importance must be a number from 0.001 to 1000, not {quoted(value)}.")
    return float(str(value))


def read_time_limit(value: object, name: str) -> float:
    if not (seconds := read_seconds(value, name)):
        raise InputError(f"{name} 0 leaves no time to play. Give it longer, such as 90s or 6h.")
    return seconds


def read_percent_range(value: object, name: str) -> tuple[float, float]:
    """
    >>> read_percent_range("30% to 40%", "x"), read_percent_range((0.5, 2), "x")
    ((30.0, 40.0), (0.5, 2.0))
    """
    return read_range(value, name, 100, "30-40")


def read_range(value: object, name: str, most: int, example: str) -> tuple[float, float]:
    text = "-".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    number = r"\s*(\d*\.?\d+)\s*%?\s*"
    ends = re.fullmatch(rf"{number}(?:-|\u2013|to|\.\.){number}", text[:100])
    if not ends or not float(ends[1]) <= float(ends[2]) <= most:
        raise InputError(
            f"{name} must be a range within 0-{most}, like {example}, not {quoted(value)}."
        )
    return float(ends[1]), float(ends[2])


def read_date(value: object, name: str) -> date:
    """Only with the year first, since 01/02/2027 could be in January or in February.

    >>> read_date("2027-3-01", "x"), read_date(" 2027/03/01", "x")
    (datetime.date(2027, 3, 1), datetime.date(2027, 3, 1))
    """
    text = f"{value:%Y-%m-%d}" if isinstance(value, date) else str(value).strip().lower()
    with suppress(ValueError):
        day = (
            date.today()
            if text == "today"
            else datetime.strptime(text.replace("/", "-"), "%Y-%m-%d").date()
        )
        if day.year <= _LAST_YEAR:
            return day
    raise InputError(
        f"{name} needs a date as year, month and day, like 2027-03-01, not {quoted(value)}."
    )


def read_shares(value: object, name: str) -> tuple[float, float]:
    """A range in percent. Two numbers up to 1, not in text, are shares already.

    >>> read_shares("20-30", "x"), read_shares((20, 30), "x"), read_shares((0.2, 0.3), "x")
    ((0.2, 0.3), (0.2, 0.3), (0.2, 0.3))
    """
    low, high = read_percent_range(value, name)
    if isinstance(value, str) and high < 1 and "%" not in value:
        raise InputError(
            f"{value} could mean fractions or percentages. Write it with a %, like 30-40%."
        )
    scale = 1 if high <= 1 and not isinstance(value, str) else 100
    return low / scale, high / scale
